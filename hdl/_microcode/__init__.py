"""From point formulas to the words of the microcode ROM."""
