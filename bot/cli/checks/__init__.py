"""What `byline doctor` checks."""
