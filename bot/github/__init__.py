"""GitHub's API, as the App and as a signed-in person."""
