"""A laboratory for elliptic-curve scalar multiplication."""

__version__ = "0.1.0"
