"""What a request or a meeting says is to be bought, with quotes."""
