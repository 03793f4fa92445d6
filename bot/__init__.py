"""Byline: contributor profiles from a repository's history."""
