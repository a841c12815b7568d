"""Reads a PDF's text layer line by line, so that the rows of a table stay apart."""

import re
import unicodedata
from pathlib import Path

import pypdfium2
from pypdfium2.raw import FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY, FPDF_PAGEOBJ_IMAGE

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import blocks, escape
from state.errors import DeskhandError
from state.text.chinese import CHINESE

# Ligatures, and the radicals that some Chinese fonts give for ordinary characters: no search would find either.
_LOOKALIKES = re.compile("[\ufb00-\ufb06\u2f00-\u2fd5]")
_BULLET = re.compile("^[•●▪◦\uf0b7\uf0a7] *", re.MULTILINE)
_WRAP_IN_CHINESE = re.compile(f"(?<=[{CHINESE}，、])\n(?=[{CHINESE}])")
_STAMP_LENGTH = 40  # A scanner's name or a page number, printed over a picture of the page.


def read_pdf(path: Path, blobs: BlobStore) -> list[Draft]:
    try:
        document = pypdfium2.PdfDocument(path.read_bytes())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise DeskhandError("it is locked with a password") from error
        raise
    pages, scanned = [], []
    with document:
        for number, page in enumerate(document, 1):
            text = page.get_textpage().get_text_range()
            if len(text.strip()) <= _STAMP_LENGTH and _is_a_picture(page):
                scanned.append(str(number))
            pages.append(_paragraphs(text))
            page.close()
    if len(scanned) == len(pages) or not any(pages):
        raise DeskhandError("it is a scan or a picture, with no text to read. Run it through OCR first")
    notice = f"*Pages that are pictures, and are only in the original: {', '.join(scanned)}.*" if scanned else ""
    return [Draft(body=blocks([*pages, notice]))]


def _is_a_picture(page: pypdfium2.PdfPage) -> bool:
    bounds = (picture.get_bounds() for picture in page.get_objects([FPDF_PAGEOBJ_IMAGE]))
    area = sum((right - left) * (top - bottom) for left, bottom, right, top in bounds)
    return bool(area > page.get_width() * page.get_height() / 2)


def _paragraphs(text: str) -> str:
    """A line that stops well short of the margin ends its paragraph."""
    text = _LOOKALIKES.sub(lambda found: unicodedata.normalize("NFKC", found[0]), text)
    # PDFium marks a hyphen at a line's end. Before a small letter it most likely only split a word.
    text = re.sub("\ufffe(?![a-z])", "-", text)
    lines = [line.strip() for line in _BULLET.sub("- ", escape(text)).split("\n") if line.strip()]
    widths = [sum(1 + (unicodedata.east_asian_width(c) in "WF") for c in line) for line in lines]
    full = max(sorted(widths)[len(widths) * 3 // 4], 40) if lines else 0
    ends = ("\n\n" if width < full * 0.7 else "\n" for width in widths)
    return _WRAP_IN_CHINESE.sub("", "".join(line + end for line, end in zip(lines, ends, strict=True))).strip()
