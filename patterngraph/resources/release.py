"""The version of patterngraph."""

__version__ = "0.6.0"
