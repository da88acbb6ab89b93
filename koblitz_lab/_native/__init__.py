"""The only code that touches cffi. It trusts its callers, the layers above, to check arguments."""

from koblitz_lab._checkout import with_installed_files

__path__ = with_installed_files(__path__, __name__)
