"""Pure functions over Russian and English text."""
