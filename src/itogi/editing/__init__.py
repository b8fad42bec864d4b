"""Changing a document: by a typed edit, or by asking."""
