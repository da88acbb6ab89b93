"""Dimitrov et al. 2006: expansions in the bases τ and τ − 1, and a processor that uses them."""

TITLE = "FPGA Implementation of Point Multiplication on Koblitz Curves Using Kleinian Integers"
CITATION = (
    "V. S. Dimitrov, K. U. Järvinen, M. J. Jacobson Jr., W. F. Chan and Z. Huang, CHES 2006,"
    " LNCS 4249, pp. 445–459."
)
