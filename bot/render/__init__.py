"""Pure functions from a profile or summary to a document."""
