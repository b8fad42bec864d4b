"""The one gateway to chat models, and the local servers behind it."""
