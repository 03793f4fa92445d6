"""The pure parts of the quality metrics."""
