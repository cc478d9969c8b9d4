;;; Treewright in Emacs 29 or later, through Eglot.  -*- lexical-binding: t -*-
;; Copy this into your init file.
(define-derived-mode treebank-mode text-mode "Treebank")
(add-to-list 'auto-mode-alist
             '("\\.\\(wca\\|mrg\\|ptb\\|tree\\|psd\\|conllu\\|cdp\\)\\'" . treebank-mode))
(define-derived-mode treewright-query-mode prog-mode "Tree Query"
  (setq-local comment-start "%"))
(add-to-list 'auto-mode-alist
             '("\\.\\(tregex\\|tsurgeon\\|grew\\|req\\|grs\\)\\'" . treewright-query-mode))
;; Fixes edit these files, so the server needs their unsaved text.
(define-derived-mode treewright-toml-mode conf-toml-mode "Treewright TOML")
(add-to-list 'auto-mode-alist '("/treewright\\(-waivers\\)?\\.toml\\'" . treewright-toml-mode))
(with-eval-after-load 'eglot
  (add-to-list 'eglot-server-programs
               '((treebank-mode treewright-query-mode treewright-toml-mode) "treewright" "lsp")))
(add-hook 'treewright-toml-mode-hook #'eglot-ensure)
(add-hook 'treewright-query-mode-hook #'eglot-ensure)
(add-hook 'treebank-mode-hook #'eglot-ensure)
