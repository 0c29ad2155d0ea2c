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

local function request(method, params)
  local reply = assert(client:request_sync(method, params, 20000, 0))
  expect(reply.err, nil)
  return reply.result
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
