"""Pure functions over commits: people, kinds, files, skills, work items, quality."""
