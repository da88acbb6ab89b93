"""Hanser and Wagner 2013: the fixed-base comb, with Frobenius maps for doublings."""

TITLE = "Speeding Up the Fixed-Base Comb Method for Faster Scalar Multiplication on Koblitz Curves"
CITATION = "C. Hanser and C. Wagner, CD-ARES 2013, pp. 168–179; HAL hal-01506561."
