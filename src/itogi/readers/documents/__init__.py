"""A document into a `Layout` of paragraphs that keep their pages and headings."""
