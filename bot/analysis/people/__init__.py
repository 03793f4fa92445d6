"""Who is who, and who is credited."""
