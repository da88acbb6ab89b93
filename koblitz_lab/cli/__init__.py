"""The koblitz-lab command. Each public module here but `main` is a subcommand."""

from .main import main

__all__ = ["main"]
