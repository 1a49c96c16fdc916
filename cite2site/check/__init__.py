"""Checking the citations and the ledger, and mending what fails."""
