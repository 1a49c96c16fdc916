"""The browser extension, the native host that it talks to, and their registration."""
