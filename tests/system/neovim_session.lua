-- Edits main.leat as a user would, through the set-up in editors/, and writes what Neovim saw.

local function wait_for(condition)
  assert(vim.wait(20000, condition, 10), 'timed out')
end

local function ask(method, line, column, extra)
  vim.api.nvim_win_set_cursor(0, { line, column })
  local parameters = vim.tbl_extend('force', vim.lsp.util.make_position_params(0, 'utf-16'), extra or {})
  local _, reply = next(vim.lsp.buf_request_sync(0, 'textDocument/' .. method, parameters, 20000))
  return reply.result
end

local function run()
  local seen = {}
  vim.cmd('edit main.leat')
  wait_for(function() return #vim.diagnostic.get(0) == 1 end)
  local problem = vim.diagnostic.get(0)[1]
  local line = vim.api.nvim_buf_get_lines(0, problem.lnum, problem.lnum + 1, true)[1]
  seen.marked = line:sub(problem.col + 1, problem.end_col)

  vim.api.nvim_buf_set_text(0, problem.lnum, problem.col, problem.lnum, problem.end_col, { '$colour' })
  wait_for(function() return #vim.diagnostic.get(0) == 0 end)
  seen.hover = ask('hover', 2, problem.col + 2).contents.value
  seen.first_completion = ask('completion', 2, problem.col + 2).items[1].label

  vim.lsp.util.apply_workspace_edit(ask('rename', 1, 5, { newName = 'shade' }), 'utf-16')
  local edits = ask('formatting', 1, 0, { options = { tabSize = 2, insertSpaces = true } })
  vim.lsp.util.apply_text_edits(edits, vim.api.nvim_get_current_buf(), 'utf-16')
  vim.cmd('write')
  return seen
end

local _, outcome = pcall(run)
vim.fn.writefile({ vim.fn.json_encode(outcome) }, 'seen.json')
vim.cmd('qall!')
