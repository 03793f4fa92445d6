"""Measuring quality from git, and reporting it from the database."""
