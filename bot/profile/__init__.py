"""The profile and summary models, and their prose."""
