"""`c2s mcp`: the operations of `Repository` as tools for agents."""
