"""The one path from a source and options to a result."""
