"""Closed partial orders."""
