"""Ways of multiplying points. The underscore keeps the name `methods` for the function."""
