-- Stands in for the person at the keyboard: presses keys, picks from menus and reads messages.
seen = { menus = {}, told = {} }
local picks = {}

function await(what, holds)
  assert(vim.wait(60000, holds, 10), "never saw " .. what .. ": " .. vim.inspect(seen))
end

function press(keys)
  vim.api.nvim_feedkeys(vim.keycode(keys), "tx", false)
end

vim.lsp.handlers["window/showMessage"] = function(_, params)
  table.insert(seen.told, params.message)
end

vim.ui.select = function(items, options, choose)
  local titles, wanted = vim.tbl_map(options.format_item, items), table.remove(picks, 1)
  table.insert(seen.menus, { prompt = options.prompt, titles = titles })
  for index, title in ipairs(titles) do
    if vim.startswith(title, wanted) then
      return choose(items[index], index)
    end
  end
  choose(nil)
end

function open(name)
  vim.cmd.edit(name)
  await("the server", function()
    local client = vim.lsp.get_clients({ bufnr = 0 })[1]
    return client and client.initialized and vim.bo.omnifunc ~= ""
  end)
end

-- Press keys, pick these titles from the menus that follow, and wait for the server's word.
function act(keys, ...)
  local before = #seen.told
  picks = { ... }
  press(keys)
  await("an answer to " .. keys, function() return #seen.told > before end)
  press("<Esc>")
end

function typing(text)
  vim.fn.input = function() return text end
end

function underlined(count)
  await(count .. " diagnostics", function() return #vim.diagnostic.get(0) == count end)
  return vim.tbl_map(function(each)
    return { each.code, vim.api.nvim_buf_get_text(0, each.lnum, each.col, each.end_lnum, each.end_col, {})[1] }
  end, vim.diagnostic.get(0))
end

function finish()
  io.stdout:write("SEEN" .. vim.json.encode(seen))
  vim.cmd("qall!")
end

