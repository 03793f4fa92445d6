"""The sentences of a profile and of a summary."""
