"""Comments, issues and gists: what each should say, and making GitHub agree."""
