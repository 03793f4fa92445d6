"""The `byline` commands."""
