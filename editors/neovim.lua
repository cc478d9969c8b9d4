-- Treewright in Neovim 0.11 or later. Copy this into your init.lua.
vim.filetype.add({
  extension = {
    wca = "wca",
    mrg = "treebank",
    ptb = "treebank",
    tree = "treebank",
    psd = "treebank",
    conllu = "conllu",
    cdp = "cdp",
    tregex = "tregex",
    tsurgeon = "tsurgeon",
    grew = "grew",
    req = "grew",
    grs = "grs",
  },
  -- Fixes edit these files, so the server needs their unsaved text.
  filename = {
    ["treewright.toml"] = "toml.treewright",
    ["treewright-waivers.toml"] = "toml.treewright",
  },
})
vim.lsp.config("treewright", {
  cmd = { "treewright", "lsp" },
  filetypes = {
    "wca", "treebank", "conllu", "cdp", "tregex", "tsurgeon", "grew", "grs", "toml.treewright",
  },
  root_markers = { "treewright.toml", ".git" },
  on_attach = function(_, buffer)
    vim.lsp.inlay_hint.enable(true, { bufnr = buffer })
  end,
})
vim.lsp.enable("treewright")
