"""Lets Python that is started in the source folder find what only an installation has."""

import os


def with_installed_files(path: list[str], package: str) -> list[str]:
    """A package's search path, followed in a checkout by that of the installed copy.

    The working folder comes first on Python's path, so after `pip install .` the sources hide the
    installed package, and with it the compiled core.
    """
    if not os.access(f"{__file__.rpartition(__package__)[0]}meson.build", os.F_OK):
        return path
    from pkgutil import extend_path

    return extend_path(path, package)
