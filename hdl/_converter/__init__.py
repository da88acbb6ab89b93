"""The parts of the conversion unit that both designs share."""
