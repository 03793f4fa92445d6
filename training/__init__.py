"""Trains and measures the model behind the kind of each commit. See docs/commit-kinds.md."""
