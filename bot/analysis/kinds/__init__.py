"""The kind of work that a commit is."""
