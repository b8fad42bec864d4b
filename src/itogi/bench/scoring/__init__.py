"""The gate's fourth stage: the quality of each summary that is complete."""
