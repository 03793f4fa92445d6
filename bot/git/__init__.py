"""Reading repositories with git."""
