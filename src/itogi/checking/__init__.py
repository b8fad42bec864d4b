"""Check any summary against its source, claim by claim."""
