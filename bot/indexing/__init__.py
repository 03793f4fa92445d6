"""From git to stored facts, and from stored facts to profiles."""
