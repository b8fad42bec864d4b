"""Speech into a `Layout`."""
