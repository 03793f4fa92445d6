"""The optional language model that rewrites prose from the facts."""
