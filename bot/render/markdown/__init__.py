"""GitHub-flavoured Markdown: comments that fit, and whole documents."""
