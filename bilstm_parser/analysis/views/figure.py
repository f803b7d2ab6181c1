"""Panels laid out as a figure, in one style, and the figure as bytes."""

import io
import logging
import math
import warnings
from collections.abc import Callable, Sequence
from dataclasses import dataclass

from matplotlib import font_manager, style
from matplotlib.axes import Axes
from matplotlib.figure import Figure

_STYLE = {
    "font.size": 9,
    "axes.titlesize": 10,
    "axes.spines.top": False,
    "axes.spines.right": False,
    "axes.axisbelow": True,
    "grid.color": "#EEEEEE",
    "legend.frameon": False,
    "lines.markersize": 3.5,
    "lines.linewidth": 1.2,
    "text.parse_math": False,  # $x^2$ is a word
    "svg.fonttype": "none",  # text stays text, in the viewer's fonts
    "svg.hashsalt": "bparse",
    "pdf.fonttype": 42,  # publishers refuse Type 3
}
# For the scripts that matplotlib's own font lacks, where they are installed.
_FALLBACK_FONTS = (
    *("Noto Sans CJK JP", "Noto Sans Devanagari", "Noto Sans Thai", "WenQuanYi Zen Hei"),
    *("Arial Unicode MS", "Microsoft YaHei", "Malgun Gothic"),
)
_NO_DATE: dict[str, dict[str, None]] = {"svg": {"Date": None}, "pdf": {"CreationDate": None}}
_DOTS_PER_INCH = 150
_MOST_PIXELS = 6000
log = logging.getLogger(__name__)


@dataclass(frozen=True)
class Panel:
    title: str
    draw: Callable[[Axes], None]
    height: float = 3.4  # inches
    width: float = 5.4


def render(panels: Sequence[Panel], kind: str) -> bytes:
    """Two panels abreast, as png, svg or pdf. Equal tables give equal bytes."""
    installed = set(font_manager.get_font_names())
    fonts = ["DejaVu Sans", *(name for name in _FALLBACK_FONTS if name in installed), "sans-serif"]
    across = min(2, len(panels))
    heights = [
        max(panel.height for panel in panels[row * across : (row + 1) * across])
        for row in range(math.ceil(len(panels) / across))
    ]
    size = across * max(panel.width for panel in panels), sum(heights)
    stream = io.BytesIO()
    with (
        style.context(["default", _STYLE | {"font.family": fonts}]),
        warnings.catch_warnings(record=True) as caught,
    ):
        warnings.simplefilter("always")
        figure = Figure(size, layout="constrained")
        cells = figure.add_gridspec(len(heights), across, height_ratios=heights, wspace=0.06)
        for index, panel in enumerate(panels):
            axes = figure.add_subplot(cells[index])
            axes.set_title(panel.title, loc="left")
            panel.draw(axes)
        dpi = min(_DOTS_PER_INCH, _MOST_PIXELS / max(size))
        figure.savefig(stream, format=kind, dpi=dpi, metadata=_NO_DATE.get(kind))
    if kind != "svg" and any("Glyph" in str(warning.message) for warning in caught):
        log.warning("no installed font has some characters of the plot; draw it as .svg instead")
    return stream.getvalue()
