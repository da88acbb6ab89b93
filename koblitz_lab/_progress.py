"""Progress bars, on standard error or in a notebook."""

import warnings
from typing import Any


def progress(*arguments: Any, **options: Any) -> Any:
    """A tqdm bar that goes away when it is done."""
    from tqdm import TqdmWarning

    # A notebook without widgets gets the text bar, which is no cause for a warning.
    with warnings.catch_warnings(action="ignore", category=TqdmWarning):
        from tqdm.auto import tqdm

    options["leave"] = False
    return tqdm(*arguments, **options)
