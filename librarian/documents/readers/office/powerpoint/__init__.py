"""Reads a presentation slide by slide."""

from collections.abc import Iterator
from pathlib import Path

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import notice, one_line
from librarian.documents.readers.office.footnotes import comment
from librarian.documents.readers.office.graphics import Pictures, drawing_text
from librarian.documents.readers.office.package import P, Part, R, is_true, main_part
from librarian.documents.readers.office.paragraphs import Block, document
from librarian.documents.readers.office.powerpoint.placeholders import placeholder_type
from librarian.documents.readers.office.powerpoint.shapes import Slide
from librarian.documents.readers.office.powerpoint.text import text_blocks
from state.i18n import msg


def read_presentation(path: Path, blobs: BlobStore) -> list[Draft]:
    draft = Draft()
    pictures, found = Pictures(draft, blobs), list[Block]()
    with main_part(path, "ppt/presentation.xml") as main:
        for number, entry in enumerate(main.root.iterfind(f"{P}sldIdLst/{P}sldId"), 1):
            if not (part := main.part(entry.get(f"{R}id"))):
                raise ValueError(msg("slide {number} is missing", number=number))
            title, content = Slide(part, pictures).read()
            content += [*_speaker_notes(part), *_comments(part, main)]
            if title or (found and content):
                found.append(Block(title or f"Slide {number}", "heading", 2 if found else 1))
            if (title or content) and not is_true(part.root.get("show", "1")):
                found.append(Block(notice("This slide is hidden in the show")))
            found += content
    draft.body = document(found)
    return [draft]


def _speaker_notes(slide: Part) -> Iterator[Block]:
    if notes := slide.related("notesSlide"):
        shapes = (shape for shape in notes.root.iter(f"{P}sp") if placeholder_type(shape) == "body")
        paragraphs = (block for shape in shapes for block in text_blocks(notes, shape.find(f"{P}txBody")))
        if text := "\n".join(block.in_line() for block in paragraphs):
            yield Block(f"Notes: {text}", "quote")


def _comments(slide: Part, main: Part) -> Iterator[Block]:
    """Of the older kind, with plain text, or of the newer, with replies."""
    people = [*main.related_root("commentAuthors"), *main.related_root("authors")]
    names = {each.get("id"): each.get("name", "") for each in people}
    for each in slide.related_root("comments").iter("{*}cm"):
        for post in [each, *each.iter("{*}reply")]:
            text = one_line(post.findtext(f"{P}text") or "") + "".join(map(drawing_text, post.iterfind("{*}txBody")))
            yield Block(comment(names.get(post.get("authorId"), ""), text), "quote")
