"""Reads a PDF, page by page."""

import math
from collections.abc import Iterator
from pathlib import Path
from typing import TYPE_CHECKING

import pypdfium2
from pypdfium2.raw import FORMTYPE_XFA_FULL, FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.ocr.pages import recognised
from librarian.documents.ocr.text import with_ocr
from librarian.documents.readers.markup import blocks, unread
from librarian.documents.readers.pdf.scans import Doubts
from librarian.documents.readers.pdf.text_layer import text_layer
from state.errors import DeskhandError
from state.i18n import msg

if TYPE_CHECKING:
    from PIL.Image import Image

_SHORTER_SIDE = 1800  # In pixels: A4 at 220 dpi. A scan's page may claim any size, so its points are no guide.
_MOST_PIXELS = 40_000_000


def read_pdf(path: Path, blobs: BlobStore) -> list[Draft]:
    layers, doubts = {}, Doubts()
    with _open(path) as document:
        for number, page in enumerate(document, 1):
            layers[number] = text_layer(page)
            doubts.inspect(number, page, layers[number])
            page.close()
        unread_parts = list(_unread_parts(document))
    seen = recognised(blobs, render, doubts.numbers)
    return [Draft(body=blocks([with_ocr(*doubts.settle(layers, seen)), *unread_parts]))]


def render(path: Path, number: int) -> "Image":
    """With its annotations and its form's values, as a viewer shows it."""
    with _open(path) as document:
        page = document[number - 1]
        size = page.get_size()
        scale = min(_SHORTER_SIDE / min(size), math.sqrt(_MOST_PIXELS / math.prod(size)))
        picture: Image = page.render(scale=scale).to_pil().convert("RGB")
        return picture


def _open(path: Path) -> pypdfium2.PdfDocument:
    try:
        document = pypdfium2.PdfDocument(path.read_bytes())
    except pypdfium2.PdfiumError as error:
        if error.err_code in (FPDF_ERR_PASSWORD, FPDF_ERR_SECURITY):
            raise DeskhandError(msg("it is locked with a password")) from error
        raise
    document.init_forms()
    return document


def _unread_parts(document: pypdfium2.PdfDocument) -> Iterator[str]:
    if document.get_formtype() == FORMTYPE_XFA_FULL:
        yield unread("the fields of an XFA form")
    for at in range(document.count_attachments()):
        yield unread(f"the attached file {document.get_attachment(at).get_name()}")
