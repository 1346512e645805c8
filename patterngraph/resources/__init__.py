"""What the machine offers: memory, threads and processes."""
