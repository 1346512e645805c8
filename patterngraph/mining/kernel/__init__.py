"""The search itself, in compiled code."""
