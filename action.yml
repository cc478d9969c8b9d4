name: Treewright
description: Checks a treebank, and annotates the lines that have findings.

branding:
  icon: git-branch
  color: green

inputs:
  paths:
    description: Corpus files or directories, one on each line.
    default: .
  options:
    description: Options of `treewright check`, separated by whitespace.
    default: ""
  working-directory:
    description: The directory that `paths` and `options` are relative to.
    default: .

runs:
  using: composite
  # Values reach the scripts as environment variables, so that no shell parses them.
  steps:
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/install.sh"
      env:
        ACTION_REPOSITORY: ${{ github.action_repository }}
        ACTION_REF: ${{ github.action_ref }}
    - shell: bash
      run: bash "$GITHUB_ACTION_PATH/.github/action/check.sh"
      working-directory: ${{ inputs.working-directory }}
      env:
        INPUT_PATHS: ${{ inputs.paths }}
        INPUT_OPTIONS: ${{ inputs.options }}
