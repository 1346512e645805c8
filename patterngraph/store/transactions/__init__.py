"""How a change appears whole or not at all, and how it is read."""
