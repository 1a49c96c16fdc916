"""`c2s lsp`: the operations of `Repository` in any editor."""
