"""What the web process, the workers and the operator's commands share about the running App."""
