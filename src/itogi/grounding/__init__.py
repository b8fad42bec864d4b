"""Checks of a wording against its evidence."""
