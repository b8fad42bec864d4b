"""A `Document` or `Source` into text, and text into a file."""
