"""The five quality metrics, from measuring to wording."""
