"""The one look of every chart, set on each figure so that no global state is touched."""

import io
import warnings
from collections.abc import Callable, Sequence
from functools import cache
from typing import Any

import matplotlib as mpl
from matplotlib import font_manager
from matplotlib.axes import Axes
from matplotlib.backends.backend_agg import FigureCanvasAgg
from matplotlib.figure import Figure
from matplotlib.text import Text

# Those of the pages' light theme.
ACCENT, BAR, LOSS = "#0b6b58", "#4fb39c", "#d2573f"
BLUE, VIOLET, GOLD = "#2f74c0", "#8a54c4", "#d9920a"
INK, GREY, GRID, WASH = "#17211f", "#56625f", "#dfe2de", "#eceeeb"

WIDTH = 5.0
SIZE = 9
_FONT = "DejaVu Sans"
# The room that a title takes above a chart that stands alone.
_TITLE_INCHES = 0.5


def new_chart(height: float = 3.1, *, grid: Any = "y") -> tuple[Figure, Axes]:
    figure = Figure(figsize=(WIDTH, height), layout="constrained", facecolor="white")
    FigureCanvasAgg(figure)
    axes = figure.add_subplot(facecolor="white")
    axes.spines[:].set_visible(False)
    axes.tick_params(length=0, labelsize=SIZE, labelcolor=GREY, pad=4)
    axes.set_axisbelow(True)
    axes.grid(False)
    if grid:
        axes.grid(axis=grid, color=GRID, linewidth=0.8)
    return figure, axes


def label_axes(axes: Axes, x: str = "", y: str = "") -> None:
    axes.set_xlabel(x, fontsize=SIZE, color=GREY, parse_math=False)
    axes.set_ylabel(y, fontsize=SIZE, color=GREY, parse_math=False)


def add_legend(figure: Figure, handles: Sequence[Any], columns: int) -> None:
    figure.legend(
        handles=handles,
        loc="outside lower center",
        ncols=columns,
        frameon=False,
        fontsize=SIZE,
        labelcolor=INK,
        handlelength=1.5,
        handletextpad=0.5,
        columnspacing=1.1,
    )


def add_title(figure: Figure, title: str, subtitle: str) -> Figure:
    figure.set_figheight(figure.get_figheight() + _TITLE_INCHES)
    figure.suptitle(
        f"{title}\n{subtitle}", x=0.02, ha="left", size=SIZE + 1, color=INK, parse_math=False
    )
    return figure


def to_svg(figure: Figure) -> bytes:
    """Text stays text, so that the browser's fonts draw whatever alphabet a name is in."""
    buffer = io.BytesIO()
    settings: Any = {"svg.fonttype": "none", "svg.hashsalt": "histools"}
    with mpl.rc_context(settings), warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(
            buffer, format="svg", metadata=dict.fromkeys(("Date", "Creator", "Format", "Type"))
        )
    return buffer.getvalue()


def to_png(figure: Figure, remark: Callable[[str], None]) -> bytes:
    if missing := use_system_fonts(figure):
        remark(
            f"No installed font has {''.join(sorted(missing))}, so PNG charts show boxes; "
            "install one such as Noto Sans CJK, or use --charts svg."
        )
    buffer = io.BytesIO()
    with warnings.catch_warnings():
        warnings.filterwarnings("ignore", "Glyph|Matplotlib currently does not support")
        figure.savefig(buffer, format="png", dpi=200)
    return buffer.getvalue()


def use_system_fonts(figure: Figure) -> set[str]:
    """Find fonts for letters that the usual one lacks. Returns the letters that none has."""
    missing = set()
    for text in figure.findobj(Text):
        letters = {letter for letter in text.get_text() if not letter.isascii()}
        families = {letter: _family_with(letter) for letter in letters}
        missing |= {letter for letter, family in families.items() if family is None}
        if others := sorted({family for family in families.values() if family} - {_FONT}):
            text.set_fontfamily([_FONT, *others])
    return missing


@cache
def _family_with(letter: str) -> str | None:
    fonts = sorted(
        font_manager.fontManager.ttflist, key=lambda f: (f.name != _FONT, "Sans" not in f.name)
    )
    for font in fonts:
        try:
            has_it = font_manager.get_font(font.fname).get_char_index(ord(letter))
        except (OSError, RuntimeError):
            continue
        if has_it and "Last Resort" not in font.name:
            return str(font.name)
    return None
