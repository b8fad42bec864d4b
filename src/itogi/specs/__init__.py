"""Procurement specifications: reading what is to be bought, drafting, and lint."""
