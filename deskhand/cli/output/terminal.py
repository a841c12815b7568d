"""Terminal output. Results go to stdout, and progress and questions to stderr. Users' text is never read as markup."""

import re
import sys
from collections.abc import Callable, Iterable, Iterator, Sequence
from contextlib import AbstractContextManager, contextmanager
from datetime import datetime
from functools import cache
from itertools import zip_longest
from typing import TYPE_CHECKING

from state.i18n import localized, msg, system_language
from state.progress import ProgressListener, reporting_to
from state.text.clip import fit

if TYPE_CHECKING:
    from rich.console import Console
    from rich.progress import Progress
    from rich.text import Text

# Escape sequences and direction overrides could redraw the screen and hide what is being approved.
_CONTROLS = re.compile("[\x00-\x08\x0b-\x1f\x7f-\x9f\u202a-\u202e\u2066-\u2069]")
_DIFF_STYLES = (("+++", "bold"), ("---", "bold"), ("@@", "cyan"), ("+", "green"), ("-", "red"))
PIPE_WIDTH = 160
MOST_WRAPPED_ROWS = 200  # Rich takes a millisecond or two to wrap a row, and a longer table is read in a pager.

# How a command shows a run while it works.
Showing = Callable[[], AbstractContextManager[None]]


@cache
def console(aside: bool = False) -> "Console":
    from rich.console import Console

    stream = sys.stderr if aside else sys.stdout
    return Console(stderr=aside, highlight=False, width=None if stream.isatty() else PIPE_WIDTH)


def can_ask() -> bool:
    return sys.stdin.isatty() and sys.stderr.isatty()


def shown(text: object) -> str:
    """In the user's language."""
    return str(localized(str(text), system_language()))


def inert(text: str) -> str:
    return _CONTROLS.sub("\ufffd", text.replace("\r\n", "\n"))


def plain(text: object, style: str = "") -> "Text":
    from rich.text import Text

    return Text(inert("" if text is None else shown(text)), style=style)


def say(text: str = "", style: str = "", aside: bool = False, end: str = "\n") -> None:
    console(aside).print(plain(text, style), soft_wrap=True, end=end)


def say_error(error: object) -> None:
    say(msg("Error: {error}", error=error), "red", aside=True)


def say_preview(preview: str, aside: bool = False) -> None:
    in_diff = False
    for line in shown(preview).split("\n"):
        in_diff = in_diff or line.startswith(("--- ", "@@ "))
        style = next((style for mark, style in _DIFF_STYLES if in_diff and line.startswith(mark)), "")
        say(f"  {line.rstrip()}", style, aside)


def print_json(value: object) -> None:
    from pydantic_core import to_json

    sys.stdout.write(to_json(value).decode() + "\n")


def print_table(headings: Sequence[str], rows: Iterable[Sequence["str | Text | None"]]) -> None:
    """A column headed "Id" or "Run" is never wrapped, so that it can be copied."""
    from rich.text import Text

    cells = [[cell if isinstance(cell, Text) else plain(cell) for cell in row] for row in rows]
    if len(cells) > MOST_WRAPPED_ROWS:
        _print_unwrapped([[plain(heading, "bold") for heading in headings], *cells])
        return
    from rich import box
    from rich.table import Column, Table

    columns = [Column(shown(heading), overflow="fold", no_wrap=heading in ("Id", "Run")) for heading in headings]
    table = Table(*columns, box=box.SIMPLE_HEAD, show_edge=False, pad_edge=False)
    for row in cells:
        table.add_row(*row)
    console().print(table)


def _print_unwrapped(rows: list[list["Text"]]) -> None:
    from rich.cells import cell_len
    from rich.segment import Segment, Segments

    split = [[cell.plain.expandtabs().split("\n") for cell in row] for row in rows]
    widths = [max(cell_len(line) for cell in column for line in cell) for column in zip(*split, strict=True)]
    segments = []
    for row, cells in zip(rows, split, strict=True):
        styles = [console().get_style(cell.style) for cell in row]
        for *firsts, last in zip_longest(*cells, fillvalue=""):
            filled = [padded(text, width + 3) for text, width in zip(firsts, widths, strict=False)]
            segments += [*map(Segment, [*filled, last], styles), Segment.line()]
    console().print(Segments(segments), crop=False)


def shorten(text: str, length: int) -> str:
    return fit(" ".join(shown(text).split()), length)


def padded(text: str, width: int) -> str:
    """To a width in cells, of which a Chinese character takes two."""
    from rich.cells import cell_len

    text = shown(text)
    return text + " " * (width - cell_len(text))


def clock(timestamp: float) -> str:
    return datetime.fromtimestamp(timestamp).strftime("%Y-%m-%d %H:%M:%S")


class _Bars(ProgressListener):
    def __init__(self, bars: "Progress") -> None:
        self._bars = bars
        self._task = bars.add_task(shown(msg("Working")), total=None)

    def progress(self, label: str, done: int, total: int) -> None:
        self._bars.update(self._task, description=shown(label), completed=done, total=total)


@contextmanager
def progress_bars() -> Iterator[None]:
    if not sys.stderr.isatty():
        yield
        return
    from rich.progress import BarColumn, MofNCompleteColumn, Progress, SpinnerColumn, TextColumn

    columns = (SpinnerColumn(), TextColumn("{task.description}", markup=False), BarColumn(), MofNCompleteColumn())
    with Progress(*columns, console=console(aside=True), transient=True) as bars, reporting_to(_Bars(bars)):
        yield
