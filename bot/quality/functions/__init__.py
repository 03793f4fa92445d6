"""How commits change the size, complexity and parameters of functions, read with lizard."""
