"""One module for each subject: its events, the checks of their values, their line in `log` and their effect."""
