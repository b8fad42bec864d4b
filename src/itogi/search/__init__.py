"""Hybrid search: BM25 over lemmas and vectors, fused."""
