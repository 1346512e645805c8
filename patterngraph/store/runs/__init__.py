"""Writing and reading runs: all that knows their shape in the graph."""
