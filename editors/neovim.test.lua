-- Opens a copy of the tutorial with neovim.lua, fixes its error, reads a hint and a hover, applies
-- a fix to an unsaved settings file, and reads the error of a query file.
-- From the project's root, with treewright on the PATH:
--   nvim --headless --clean -n -l editors/neovim.test.lua
dofile("editors/neovim.lua")

local directory = vim.fn.tempname()
vim.fn.mkdir(directory)
vim.env.TREEWRIGHT_CACHE_DIR = directory .. "/.cache"
for _, name in ipairs({ "treewright.toml", "tutorial.wca" }) do
  assert(vim.uv.fs_copyfile("corpora/tutorial/" .. name, directory .. "/" .. name))
end
vim.cmd("filetype on")
vim.cmd.edit(directory .. "/tutorial.wca")

local function wait_until(description, predicate)
  assert(vim.wait(60000, predicate, 50), "timed out waiting until " .. description)
end

local function get_diagnostics(severity)
  return vim.diagnostic.get(0, { severity = vim.diagnostic.severity[severity] })
end

local function send_request(method, params)
  params.textDocument = vim.lsp.util.make_text_document_params(0)
  local response = (vim.lsp.buf_request_sync(0, method, params, 10000) or {})[1]
  return response and response.result
end

wait_until("the contradiction is reported", function()
  return #get_diagnostics("ERROR") == 1
end)
local diagnostic = get_diagnostics("ERROR")[1]
assert(diagnostic.code == "contradiction")
local line = diagnostic.lnum
vim.api.nvim_buf_set_text(0, line, diagnostic.col, line, diagnostic.end_col, { "reduce np" })
wait_until("the contradiction is cleared", function()
  return #get_diagnostics("ERROR") == 0
end)
vim.cmd("silent write")

wait_until("the parser agrees", function()
  local hover = send_request("textDocument/hover", { position = { line = line, character = 0 } })
  return hover and hover.contents.value:find("The parser agrees") ~= nil
end)
-- Neovim requests hints again only for a buffer that a window shows.
vim.lsp.inlay_hint.enable(true, { bufnr = 0 })
wait_until("a hint shows a tree", function()
  return vim.iter(vim.lsp.inlay_hint.get({ bufnr = 0 })):any(function(hint)
    return hint.inlay_hint.label:find("% (snt", 1, true) ~= nil
  end)
end)

vim.cmd.split(directory .. "/treewright.toml")
local settings_buffer = vim.api.nvim_get_current_buf()
wait_until("the server is attached to the settings file", function()
  return #vim.lsp.get_clients({ bufnr = settings_buffer }) == 1
end)
vim.api.nvim_buf_set_lines(settings_buffer, 0, -1, true, { "# unsaved", 'window = "classes"' })
-- A request sends the buffer's pending changes first.
send_request("textDocument/hover", { position = { line = 0, character = 0 } })
vim.cmd.wincmd("p")
local warning = get_diagnostics("WARN")[1]
local position = { line = warning.lnum, character = warning.col }
local actions = send_request("textDocument/codeAction", {
  range = { start = position, ["end"] = position },
  context = { diagnostics = {} },
})
local window_action = vim.iter(actions):find(function(action)
  return action.title:find("`words` window", 1, true) ~= nil
end)
vim.lsp.util.apply_workspace_edit(window_action.edit, "utf-8")
local settings_lines = vim.api.nvim_buf_get_lines(settings_buffer, 0, -1, true)
assert(vim.deep_equal(settings_lines, { "# unsaved", 'window = "words"' }), vim.inspect(settings_lines))

vim.fn.writefile({ "np < )" }, directory .. "/query.tregex")
vim.cmd.split(directory .. "/query.tregex")
wait_until("the syntax error of the query is reported", function()
  return #get_diagnostics("ERROR") == 1
end)
print("Neovim: 1 passed, 0 failed\n")
