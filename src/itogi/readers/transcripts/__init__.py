"""A transcript as meeting tools write it, into a `Layout`."""
