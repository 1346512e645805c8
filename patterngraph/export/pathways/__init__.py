"""Pathways for people: the words that both share, a terminal's drawing, and a picture."""
