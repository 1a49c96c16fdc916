"""An export's files: pages for people, and data for programs. No I/O."""
