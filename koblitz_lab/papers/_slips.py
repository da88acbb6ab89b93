"""Findings on which no result of a paper depends, and which need no reconstructed algorithm."""

from functools import partial

from koblitz_lab.report import Finding

slip = partial(Finding, changes_result=False, reconstructed=False, extraction=False)
slip_or_faulty_copy = partial(slip, extraction=True)
