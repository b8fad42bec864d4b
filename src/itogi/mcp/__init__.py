"""`itogi mcp`: the use cases as tools for an assistant on this machine."""
