"""The App's credentials, and the tokens of people who signed in."""
