"""Tracing a fix back to the commit that caused the fault (the SZZ method)."""
