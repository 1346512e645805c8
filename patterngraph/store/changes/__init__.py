"""How a change appears whole or not at all."""
