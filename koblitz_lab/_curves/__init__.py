"""Curves, their points and encodings. The underscore keeps the name `curves` for the function."""
