"""Writes a document's pages as Markdown that says which of them OCR read, and what it could not."""

import re
from collections.abc import Iterable, Mapping
from dataclasses import replace
from itertools import groupby

from librarian.documents.drafts import UNREADABLE_WRITING, NoTextError
from librarian.documents.ocr import READ_BY_OCR
from librarian.documents.readers.layout import Box, Page, Word, to_markdown
from librarian.documents.readers.layout.page import usual_size
from librarian.documents.readers.markup import blocks, notice
from state.errors import DeskhandError
from state.text.chinese import CHINESE

ILLEGIBLE = "\U000f0010"
"""Stands for a line that cannot be read while the pages are laid out, which would escape a notice."""
A_PICTURE = "is a picture"
_ILLEGIBLE_RUN = re.compile(rf"{ILLEGIBLE}(?:\s*{ILLEGIBLE})*")
_WORD = re.compile(rf"[{CHINESE}]{{1,2}}|[^\W{CHINESE}]{{2,}}")
_LEAST_WORDS = 3
_USUAL_POINTS = 10


def words_in(lines: Iterable[Word]) -> int:
    return sum(len(_WORD.findall(line.text)) for line in lines)


def with_ocr(layers: Mapping[int, Page], recognised: Mapping[int, Page]) -> str:
    """The Markdown of pages by their numbers: those with text of their own, and those that OCR read."""
    typed = [word for page in layers.values() for word in page.words] if recognised else []
    size = usual_size(typed) if typed else _USUAL_POINTS
    in_points = {number: _scaled(page, size) for number, page in recognised.items()}
    pages = [_named(number, page) for number, page in sorted({**layers, **in_points}.items())]
    if not any(page.words and not page.notice for page in layers.values()):
        _require_text(list(recognised.values()))
    body = _ILLEGIBLE_RUN.sub(lambda _: notice("Illegible"), to_markdown(pages))
    read = sorted(number for number, page in recognised.items() if page.words)
    which = f": page{'s' * (len(read) > 1)} {_ranges(read)}" if typed else ""
    return blocks([notice(READ_BY_OCR + which) if read else "", body])


def _scaled(page: Page, size: float) -> Page:
    """So that its usual print has that size. Pixels say nothing of points, in which the layout's limits are."""
    factor = size / usual_size(page.words)

    def place(box: Box | Word) -> tuple[float, float, float, float]:
        return box.left * factor, box.top * factor, box.right * factor, box.bottom * factor

    words = [Word(word.text, *place(word), round(word.size * factor, 2)) for word in page.words]
    rules = [Box(*place(rule)) for rule in page.rules]
    return replace(page, words=words, width=page.width * factor, height=page.height * factor, rules=rules)


def _named(number: int, page: Page) -> Page:
    return replace(page, notice=f"Only in the original: page {number}, which {page.notice}") if page.notice else page


def _require_text(pages: list[Page]) -> None:
    lines = [line for page in pages for line in page.words]
    words, illegible = words_in(lines), sum(ILLEGIBLE in line.text for line in lines)
    if illegible >= max(_LEAST_WORDS, words):
        raise DeskhandError(UNREADABLE_WRITING)
    if words < _LEAST_WORDS:
        raise NoTextError(" ".join(line.text for line in lines).replace(ILLEGIBLE, "").strip())


def _ranges(numbers: list[int]) -> str:
    runs = ([number for _, number in run] for _, run in groupby(enumerate(numbers), lambda pair: pair[1] - pair[0]))
    return ", ".join(f"{run[0]}–{run[-1]}" if run[1:] else str(run[0]) for run in runs)
