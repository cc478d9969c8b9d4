# A change in one file can contradict another, so both hooks check the whole corpus.

- id: treewright-check
  name: treewright check
  description: Reports contradictions and other errors in a treebank. Builds Treewright once.
  entry: treewright check --format concise
  language: python
  files: &files '(?i)(\.(wca|mrg|ptb|tree|psd|conllu|cdp)|treewright(-waivers)?\.toml)$'
  pass_filenames: false

- id: treewright-check-installed
  name: treewright check
  description: Like treewright-check, with the treewright on the PATH.
  entry: treewright check --format concise
  language: system
  files: *files
  pass_filenames: false
