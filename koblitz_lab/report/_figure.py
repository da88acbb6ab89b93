"""A figure that shows itself. matplotlib is loaded only when one is drawn."""

import os
from typing import TYPE_CHECKING, Literal

from koblitz_lab._stored import stored
from koblitz_lab.report._display import Displayable
from koblitz_lab.report._panels import Drawing, Panels, Picture, Plot
from koblitz_lab.report._render import html

if TYPE_CHECKING:
    import matplotlib.figure


@stored
class Figure(Panels, Displayable):
    """One or more panels under a title."""

    def to_matplotlib(self) -> "matplotlib.figure.Figure":
        """A new matplotlib figure, unknown to pyplot, to adjust and save."""
        from koblitz_lab.report._render import plot

        return plot.draw(self)

    def save(self, path: str | os.PathLike[str]) -> None:
        """Write it in the format that the file's name ends in, such as .pdf, .svg or .png."""
        self.to_matplotlib().savefig(path)

    def to_svg(self) -> str:
        return self._exported("svg").decode()

    def to_pdf(self) -> bytes:
        return self._exported("pdf")

    def to_html(self) -> str:
        """A fragment with the images embedded."""
        return html.fragment("figure", self)

    def to_text(self) -> str:
        return f"<Figure: {self.title}>"

    def _pictures(self) -> list[Picture]:
        """One for each panel: apart, they can stack on a narrow screen."""
        svgs = ((panel, self._exported("svg", panel).decode()) for panel in self.panels)
        return [Picture(panel.title or self.title, svg) for panel, svg in svgs]

    def _exported(self, kind: Literal["svg", "pdf"], panel: Plot | Drawing | None = None) -> bytes:
        from koblitz_lab.report._render import plot

        return plot.export(self, kind, panel)
