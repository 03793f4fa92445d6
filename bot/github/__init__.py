"""GitHub's API through PyGithub: as the App, an installation or a person. See `session`."""
