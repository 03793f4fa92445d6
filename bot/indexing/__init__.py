"""The write side: from git to stored facts."""
