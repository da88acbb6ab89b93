"""The adaptive window for xA + yB on devices with few registers."""

TITLE = "On Multi-Scalar Multiplication Algorithms for Register-Constrained Environments"
CITATION = "Electronics 10(5), 605, 2021. doi:10.3390/electronics10050605"
