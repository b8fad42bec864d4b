"""Answer a question from texts, with quotes, or say that they do not tell."""
