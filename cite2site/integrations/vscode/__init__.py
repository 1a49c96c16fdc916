"""The VS Code extension, which starts `c2s lsp`."""
