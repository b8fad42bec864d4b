"""Long work that is accepted now and done later: in this process, or by workers on Temporal."""
