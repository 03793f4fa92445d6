"""The read side: from a scope to a profile or a summary."""
