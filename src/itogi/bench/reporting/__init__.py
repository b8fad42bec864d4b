"""From scored results to a report."""
