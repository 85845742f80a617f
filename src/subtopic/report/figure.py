"""A segmentation as a figure for a paper."""

import os
from collections.abc import Sequence
from dataclasses import dataclass
from pathlib import Path

from subtopic._utils.optional_imports import require_extra
from subtopic.exceptions import ParameterError
from subtopic.methods import Method, resolve_method
from subtopic.report import charts
from subtopic.report.document_analysis import DocumentAnalysis
from subtopic.report.rendering import render_template
from subtopic.report.strip import build_topic_strip
from subtopic.segmentation.results import Segmentation

_CHARTS = ("topics", "evidence", "speakers", "items", "chains", "dotplot")


@dataclass(frozen=True, repr=False)
class Figure:
    """Charts one under another, black on white. A notebook shows it.

    Attributes:
        svg: The drawing, with its text as text.
    """

    svg: str

    def savefig(self, file: str | os.PathLike[str], *, dpi: float = 300) -> None:
        """Write a `.svg`, `.pdf` or `.png` file. The last two need the extra `plot`."""
        path = Path(file)
        suffix = path.suffix.lower()
        if suffix not in (".svg", ".pdf", ".png"):
            raise ParameterError(f"{path}: a figure's name must end in .svg, .pdf or .png")
        if not dpi > 0:
            raise ParameterError(f"dpi must be above 0, not {dpi}")
        if suffix == ".svg":
            path.write_text(self.svg, "utf-8")
            return
        with require_extra("plot"):
            import vl_convert
        if suffix == ".pdf":
            path.write_bytes(vl_convert.svg_to_pdf(self.svg))
        else:
            path.write_bytes(vl_convert.svg_to_png(self.svg, ppi=dpi))

    def _repr_svg_(self) -> str:
        return self.svg


def create_figure(
    topics: Segmentation, names: Sequence[str], method: str | Method | None
) -> Figure:
    """Implement `Segmentation.plot`."""
    for name in set(names).difference(_CHARTS):
        raise ParameterError(f"there is no chart {name!r}; choose from {', '.join(_CHARTS)}")
    if not len(topics):
        raise ParameterError("there is no text to plot")
    analysis, levels = DocumentAnalysis(topics), {"": topics.boundaries}
    axis, selected = analysis.axis, []
    for name in names or _CHARTS[:-1]:
        if name == "topics":
            selected.append(build_topic_strip(axis, topics))
        elif name == "dotplot":
            selected.append(charts.build_dotplot(axis, topics.document, levels))
        elif name == "evidence":
            chart = charts.build_evidence_chart(
                axis, topics, None if method is None else resolve_method(method)
            )
            selected.append(charts.add_boundary_lines(axis, chart, levels))
        else:
            selected += [
                charts.add_boundary_lines(axis, chart, levels)
                for chart in analysis.iter_charts(name)
            ]
    if not selected:
        raise ParameterError(f"this document has no {' or '.join(names)} to plot")
    return Figure(render_template("figure.svg", charts=selected, axis=axis))
