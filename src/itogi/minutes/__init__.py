"""The ledger pipeline: spot, link, reconcile, word, ground."""
