"""The field processor, which both designs share."""
