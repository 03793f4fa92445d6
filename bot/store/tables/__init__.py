"""One module of tables for each area."""
