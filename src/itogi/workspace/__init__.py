"""The use cases of a shared workspace: its library, its tasks, and changing its documents."""
