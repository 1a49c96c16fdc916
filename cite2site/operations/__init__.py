"""The operations behind `Repository`, one module for each kind of work."""
