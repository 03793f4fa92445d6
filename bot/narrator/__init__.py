"""The optional language model that adds a sentence on each main project to a lead."""
