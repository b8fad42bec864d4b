"""Files into a `Source`."""
