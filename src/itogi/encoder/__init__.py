"""The embedded multilingual text encoder."""
