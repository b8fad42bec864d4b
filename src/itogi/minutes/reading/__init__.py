"""Minutes with a chat model: the ledger read focused or in full, and the prose strategies."""
