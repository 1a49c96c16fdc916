"""Web pages, and the EPUB books that are made of them."""
