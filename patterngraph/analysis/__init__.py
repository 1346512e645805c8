"""Answers about a log that need no minimum support."""
