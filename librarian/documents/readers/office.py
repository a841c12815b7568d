"""Reads Word and PowerPoint files."""

from collections.abc import Iterable, Iterator
from pathlib import Path
from typing import Any

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.markup import blocks, file_name, from_html, link, one_line, parse_html, table
from state.errors import DeskhandError

_STYLES = "p[style-name='Title'] => h1:fresh\np[style-name='List Bullet'] => ul > li:fresh\ncomment-reference => sup"
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")


def check_unlocked(path: Path) -> None:
    """Office wraps an encrypted file in its older container format."""
    data = path.read_bytes()
    if data.startswith(_COMPOUND_FILE):
        if "EncryptedPackage".encode("utf-16-le") in data:
            raise DeskhandError("it is locked with a password")
        raise DeskhandError("it is in the Office 97-2003 format, despite its name. Save it in the current one")


def read_word(path: Path, blobs: BlobStore) -> list[Draft]:
    import mammoth

    check_unlocked(path)
    with path.open("rb") as file:
        root = parse_html(mammoth.convert_to_html(file, style_map=_STYLES, external_file_access=False).value)
    draft = Draft()
    draft.body = from_html(root, draft, blobs)
    return [draft]


def read_slides(path: Path, blobs: BlobStore) -> list[Draft]:
    from pptx import Presentation

    check_unlocked(path)
    draft = Draft()
    parts: list[str] = []
    for slide in Presentation(str(path)).slides:
        title = slide.shapes.title
        if title is not None and title.has_text_frame and title.text.strip():
            parts.append(f"{'##' if parts else '#'} {one_line(title.text)}")
        parts += _shapes((shape for shape in slide.shapes if shape != title), draft, blobs)
        if slide.has_notes_slide and (notes := slide.notes_slide.notes_text_frame) and notes.text.strip():
            parts.append(f"> Notes: {one_line(notes.text)}")
    draft.body = blocks(parts)
    return [draft]


def _shapes(shapes: Iterable[Any], draft: Draft, blobs: BlobStore) -> Iterator[str]:
    for shape in shapes:
        if hasattr(shape, "shapes"):
            yield from _shapes(shape.shapes, draft, blobs)
        elif shape.has_text_frame:
            yield _text_box([each for each in shape.text_frame.paragraphs if each.text.strip()])
        elif getattr(shape, "has_table", False):
            yield table([cell.text for cell in row.cells] for row in shape.table.rows)
        elif getattr(shape, "has_chart", False):
            yield from (one_line(text) for text in shape.chart.element.xpath("//a:t/text()"))
            yield _chart(shape.chart.element)
        else:
            for reference in shape.element.xpath("./p:blipFill/a:blip/@r:embed"):
                part = shape.part.related_part(reference)
                address = blobs.attach(draft, file_name(None, part.content_type), part.blob)
                yield link("".join(shape.element.xpath(".//p:cNvPr/@descr")), address, picture=True)
            # SmartArt keeps its words in a part of its own.
            for reference in shape.element.xpath(".//@r:dm"):
                yield _diagram(shape.part.related_part(reference).blob)


def _text_box(paragraphs: list[Any]) -> str:
    if len(paragraphs) == 1:
        return one_line(paragraphs[0].text)
    lines, depth = [], -1
    for paragraph in paragraphs:
        depth = min(paragraph.level, depth + 1)
        lines.append(f"{'  ' * depth}- {one_line(paragraph.text)}")
    return "\n".join(lines)


def _chart(chart: Any) -> str:
    """From the values that every kind of chart stores beside its link to a workbook."""
    count = len(chart.xpath("//c:ser"))
    rows = [["", *chart.xpath("(//c:ser)[1]/*[self::c:cat or self::c:xVal]//c:v/text()")]]
    for series in (f"(//c:ser)[{number}]" for number in range(1, count + 1)):
        points = chart.xpath(f"{series}/*[self::c:val or self::c:yVal]//c:pt")
        values = {int(point.get("idx")): "".join(point.itertext()).strip() for point in points}
        name = "".join(chart.xpath(f"{series}/c:tx//c:v/text()"))
        rows.append([name, *(values.get(at, "") for at in range(max(values, default=-1) + 1))])
    return table(rows)


def _diagram(data: bytes) -> str:
    from pptx.oxml import parse_xml

    texts = ("".join(run.text or "" for run in each.iter("{*}t")) for each in parse_xml(data).iter("{*}p"))
    return "\n".join(f"- {one_line(text)}" for text in texts if text.strip())
