"""Settings, wiring, and one function for each use case."""
