"""Statistics of recoders."""
