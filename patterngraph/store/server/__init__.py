"""The local server: its jars, settings and Browser."""
