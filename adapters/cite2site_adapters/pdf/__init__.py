"""PDF. The modules that call PDFium run only in an isolated worker."""
