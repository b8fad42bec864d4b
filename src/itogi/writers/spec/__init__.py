"""A specification, laid out once and written in each format."""
