"""E-mail messages, saved as EML."""
