"""The version of patterngraph."""

__version__ = "0.8.0"
