"""The tasks that keep installations, histories and pages current."""
