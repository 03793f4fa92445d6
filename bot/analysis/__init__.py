"""Pure functions over commits: people, kinds, files, skills and work items."""
