"""Who may see what, people's preferences, and what each output has disclosed."""
