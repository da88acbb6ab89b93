"""The only code that touches cffi. It trusts its callers, the layers above, to check arguments."""

from koblitz_lab._checkout import with_installed_files

__path__ = with_installed_files(__path__, __name__)

from koblitz_lab._native.backends import backend, backends
from koblitz_lab._native.counting import counting

__all__ = ["backend", "backends", "counting"]
