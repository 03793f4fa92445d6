"""Which libraries and fields someone's commits show."""
