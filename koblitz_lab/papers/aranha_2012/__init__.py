"""Aranha, Faz-Hernández, López and Rodríguez-Henríquez on fast software for K-283."""

TITLE = "Faster implementation of scalar multiplication on Koblitz curves"
CITATION = (
    "D. F. Aranha, A. Faz-Hernández, J. López and F. Rodríguez-Henríquez,"
    " LATINCRYPT 2012, pp. 177–193."
)
