"""Which lines count, and in which language."""
