-- Edits the example project in Neovim, with emoji before every cursor.
-- Neovim converts each position itself, so the columns here are bytes in every encoding.
local project, encoding = arg[1], arg[2]
vim.lsp.config("rigor", { capabilities = { general = { positionEncodings = { encoding } } } })

local function wait_for(what, holds)
  assert(vim.wait(20000, holds, 10), "timed out waiting for " .. what)
end

local function expect(actual, expected)
  assert(vim.deep_equal(actual, expected), vim.inspect({ actual = actual, expected = expected }))
end

local start = 'puts "😀🎉", Shop::Product.new("pen", 1).'
vim.fn.writefile({ start .. "slug.lenght" }, project .. "/lib/émoji.rb")
vim.cmd.edit(vim.fn.fnameescape(project .. "/lib/émoji.rb"))
wait_for("a diagnostic", function() return #vim.diagnostic.get(0) > 0 end)
local client = vim.lsp.get_clients({ name = "rigor" })[1]
expect(client.offset_encoding, encoding)

local function request_in(buffer, method, params)
  local reply = assert(client:request_sync(method, params, 20000, buffer))
  expect(reply.err, nil)
  return reply.result
end

local function request(method, params)
  return request_in(0, method, params)
end

local function at(column)
  vim.api.nvim_win_set_cursor(0, { 1, column })
  return vim.lsp.util.make_position_params(0, encoding)
end

local diagnostic = vim.diagnostic.get(0)[1]
expect({ diagnostic.code, diagnostic.col, diagnostic.end_col }, { "call.undefined-method", #start + 5, #start + 11 })

local hover = request("textDocument/hover", at(#start))
expect(hover.contents.value, "```rbs\nString\n\nShop::Product#slug: () -> String\n```")

local place = vim.lsp.util.locations_to_items(request("textDocument/definition", at(#start)), encoding)[1]
expect({ vim.fs.basename(place.filename), place.text:sub(place.col) }, { "product.rb", "slug" })

local function names(list, get)
  return vim.iter(list):map(get):totable()
end

local asked = vim.tbl_extend("error", at(#start), { context = { includeDeclaration = false } })
local uses = vim.lsp.util.locations_to_items(request("textDocument/references", asked), encoding)
expect(names(uses, function(use) return use.text:sub(use.col, use.end_col - 1) end), { "slug", "slug", "slug" })

expect(request("workspace/symbol", { query = "slug" })[1].name, "Shop::Product#slug")

local help = request("textDocument/signatureHelp", at(#start - 3))
local signature = help.signatures[1]
local from, to = unpack(signature.parameters[help.activeParameter + 1].label)
expect(signature.label:sub(from + 1, to):match("%w+$"), "cents")

local item = request("textDocument/prepareCallHierarchy", at(#start))[1]
local callers = request("callHierarchy/incomingCalls", { item = item })
expect(callers[#callers].from.name, "lib/émoji.rb")
local callees = request("callHierarchy/outgoingCalls", { item = item })
expect(names(callees, function(call) return call.to.name end), { "Shop::Product#name" })

-- The second rename starts from the unsaved buffers of the first.
for _, name in ipairs({ "clé", "slug" }) do
  local edit = request("textDocument/rename", vim.tbl_extend("error", at(#start), { newName = name }))
  vim.lsp.util.apply_workspace_edit(edit, encoding)
  expect({ vim.api.nvim_get_current_line(), vim.tbl_count(edit.changes) }, { start .. name .. ".lenght", 3 })
  vim.iter(vim.tbl_keys(edit.changes)):map(vim.uri_to_bufnr):each(function(buffer)
    vim.lsp.buf_attach_client(buffer, client.id)
    request_in(buffer, "textDocument/documentSymbol", { textDocument = { uri = vim.uri_from_bufnr(buffer) } })
  end)
end

local params = vim.lsp.util.make_range_params(0, encoding)
params.context = { diagnostics = {} }
vim.lsp.util.apply_workspace_edit(request("textDocument/codeAction", params)[1].edit, encoding)
expect(vim.api.nvim_get_current_line(), start .. "slug.length")
wait_for("the diagnostic to clear", function() return #vim.diagnostic.get(0) == 0 end)

-- The line no longer parses, and the server has had no time to analyse it.
vim.api.nvim_buf_set_text(0, 0, #start, 0, -1, { "slug.upc (" })
local items = request("textDocument/completion", at(#start + 8)).items
local upcase = vim.iter(items):find(function(item) return item.label == "upcase" end)
vim.lsp.util.apply_text_edits({ upcase.textEdit }, vim.api.nvim_get_current_buf(), encoding)
expect(vim.api.nvim_get_current_line(), start .. "slug.upcase (")

local checked = request("workspace/executeCommand", { command = "rigor_check", arguments = { { paths = { "lib/émoji.rb" } } } })
expect(checked.error_count, 1)

client:stop()
wait_for("the server to exit", function() return #vim.lsp.get_clients() == 0 end)
io.write("ok: Neovim, ", encoding, "\n")
