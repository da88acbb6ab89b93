"""Tables, figures and reports. This package knows no mathematics."""

from .cell import Cell, Verdict
from .computed import Computed, Measured, Missing, Sampled
from .figure import Drawing, Figure, Plot, Series
from .machine import Machine, cpu_name
from .published import Published
from .report import Chapter, Report, Section
from .table import Table
from .value import expression

__all__ = [
    "Cell",
    "Chapter",
    "Computed",
    "Drawing",
    "Figure",
    "Machine",
    "Measured",
    "Missing",
    "Plot",
    "Published",
    "Report",
    "Sampled",
    "Section",
    "Series",
    "Table",
    "Verdict",
    "cpu_name",
    "expression",
]
