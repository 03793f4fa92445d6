"""What the stand-in answers, one module for each resource."""
