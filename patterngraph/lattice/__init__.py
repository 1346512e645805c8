"""Concepts and the order between them."""
