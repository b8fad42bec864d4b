"""Research: plan queries, search, and measure the report."""
