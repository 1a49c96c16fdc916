"""The records that callers see, and the export. Nothing leaves without passing through `disclosure`."""
