"""The version of patterngraph."""

__version__ = "0.5.0"
