"""Everything on disk that is not the ledger: settings, roots, artifacts, stored quotes and Git."""
