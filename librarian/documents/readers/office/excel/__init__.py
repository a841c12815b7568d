"""Reads a workbook as a table for each sheet, with what is hidden left out and noted."""

from pathlib import Path

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import blocks, notice, one_line
from librarian.documents.readers.office.excel.cells import Cells
from librarian.documents.readers.office.excel.overlays import add_check_boxes, add_comments, drawn_blocks
from librarian.documents.readers.office.excel.sheet import Sheet
from librarian.documents.readers.office.footnotes import Footnotes
from librarian.documents.readers.office.graphics import Pictures
from librarian.documents.readers.office.package import R, main_part
from librarian.documents.readers.office.paragraphs import Block, document
from state.i18n import msg


def read_workbook(path: Path, blobs: BlobStore) -> list[Draft]:
    draft, footnotes = Draft(), Footnotes()
    pictures, found = Pictures(draft, blobs), []
    with main_part(path, "xl/workbook.xml") as book:
        cells = Cells(book)
        for entry in book.root.iterfind("{*}sheets/{*}sheet"):
            name = entry.get("name", "")
            if entry.get("state", "visible") != "visible":
                found.append(Block(notice(f"Hidden in the original: the sheet “{name}”")))
            elif part := book.part(entry.get(f"{R}id")):
                sheet = Sheet(part, cells)
                add_check_boxes(sheet)
                add_comments(sheet, book, footnotes)
                if content := [block for block in [*sheet.blocks(), *drawn_blocks(sheet, pictures)] if block.text]:
                    found += [Block(one_line(name), "heading", 2), *content]
            elif entry.get(f"{R}id"):
                raise ValueError(msg("the sheet {name} is missing", name=name))
    draft.body = blocks([document(found), footnotes.markdown()])
    return [draft]
