"""Darweesh and Saleh: 2^n2 (2^n1 P + Q) with one inversion, and the wMOF on it."""

TITLE = "Efficient Elliptic Curve Cryptosystems Using Efficient Exponentiation"
CITATION = "K. Darweesh and M. Saleh, Birzeit University, 2007."
