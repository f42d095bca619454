-- Save as ~/.config/nvim/plugin/leat.lua. Needs Neovim 0.7 or later, and `leat` on PATH.

vim.api.nvim_create_autocmd({ 'BufRead', 'BufNewFile' }, {
  callback = function(event)
    local first_line = vim.api.nvim_buf_get_lines(event.buf, 0, 1, false)[1]
    if event.file:match('%.leat$') or first_line:match('^#!.*[/ ]leat%s*$') then
      vim.bo[event.buf].filetype = 'leat'
    end
  end,
})

local client

vim.api.nvim_create_autocmd('FileType', {
  pattern = 'leat',
  callback = function(event)
    local options = vim.bo[event.buf]
    options.commentstring = '# %s'
    options.expandtab = true
    options.shiftwidth = 2
    options.omnifunc = 'v:lua.vim.lsp.omnifunc'
    vim.opt_local.iskeyword:append('-')

    local server = { name = 'leat', cmd = { 'leat', 'lsp' }, root_dir = vim.fn.getcwd() }
    if vim.lsp.start then
      vim.lsp.start(server)
    else
      client = client or vim.lsp.start_client(server)
      vim.lsp.buf_attach_client(event.buf, client)
    end
  end,
})
