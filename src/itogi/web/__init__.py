"""`itogi serve`: pages and a JSON API over the same use cases."""
