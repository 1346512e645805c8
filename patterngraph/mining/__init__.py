"""Pattern search."""
