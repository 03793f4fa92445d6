"""Projects: related work items, ranked and named, of which the first few are the highlights."""
