"""The release, as outputs record it."""

__version__ = "0.4.0"
