"""Which cases stray from what a log usually does, and at which step."""
