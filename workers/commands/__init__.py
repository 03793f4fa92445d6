"""The `/profile` commands: reading them, acting on them and answering."""
