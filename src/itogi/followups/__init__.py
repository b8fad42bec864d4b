"""What a later meeting says of an earlier one's tasks and questions."""
