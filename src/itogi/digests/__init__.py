"""Digests: one cited summary of any number of texts."""
