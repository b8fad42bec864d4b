"""The bench: run configurations over meetings, gate and score the results, and compare them."""
