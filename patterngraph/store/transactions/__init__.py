"""The lock, writing in batches, and reading in pages and consistently."""
