"""Agents, editors, the browser and static sites. Each calls `Repository`, and has no rules of its own."""
