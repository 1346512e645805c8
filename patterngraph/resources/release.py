"""The version of patterngraph."""

__version__ = "0.7.0"
