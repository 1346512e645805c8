"""A dataset with its runs, as a file."""
