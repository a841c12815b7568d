"""An Office file as its parts: XML and pictures in a zip archive, joined by relationships."""

import posixpath
import re
import zipfile
from collections.abc import Iterator
from contextlib import contextmanager
from functools import cached_property
from pathlib import Path
from typing import IO, NamedTuple, TypeAlias
from urllib.parse import unquote

from lxml import etree

from librarian.documents.readers.markup import safe_address
from state.errors import DeskhandError
from state.i18n import msg

Element: TypeAlias = etree._Element

_SCHEMAS = "http://schemas.openxmlformats.org"
A = f"{{{_SCHEMAS}/drawingml/2006/main}}"
C = f"{{{_SCHEMAS}/drawingml/2006/chart}}"
M = f"{{{_SCHEMAS}/officeDocument/2006/math}}"
P = f"{{{_SCHEMAS}/presentationml/2006/main}}"
R = f"{{{_SCHEMAS}/officeDocument/2006/relationships}}"
W = f"{{{_SCHEMAS}/wordprocessingml/2006/main}}"
_MC = f"{{{_SCHEMAS}/markup-compatibility/2006}}"
_STRICT = re.compile(rb"""(?<==["'])http://purl\.oclc\.org/ooxml/(\w+)/""")
_UNDERSTOOD = re.compile(r"wps|wpg|wpc|a14|cx\d*")  # Shapes, their groups, equations on slides, and newer charts.
_COMPOUND_FILE = bytes.fromhex("d0cf11e0a1b11ae1")


class Relationship(NamedTuple):
    """A part's pointer to another part or to an address."""

    kind: str
    target: str
    external: bool


class Part:
    """One file of the archive."""

    def __init__(self, archive: zipfile.ZipFile, name: str, parts: dict[str, "Part"]) -> None:
        self._archive, self.name, self._parts = archive, name, parts

    def open(self) -> IO[bytes]:
        return self._archive.open(self.name)

    def read(self) -> bytes:
        return self._archive.read(self.name)

    @cached_property
    def root(self) -> Element:
        """With the namespaces of a Strict file made the usual ones, and one of each set of alternatives."""
        data = self.read()
        if b"purl.oclc.org" in data:
            data = _STRICT.sub(rf"{_SCHEMAS}/\1/2006/".encode(), data)
        root = etree.fromstring(data, etree.XMLParser(remove_comments=True, remove_pis=True, huge_tree=True))
        for alternatives in list(root.iter(f"{_MC}AlternateContent")):
            usable = [each for each in alternatives if _UNDERSTOOD.fullmatch(each.get("Requires", ""))]
            chosen = usable[0] if usable else alternatives[-1] if len(alternatives) else None
            alternatives[:] = [] if chosen is None else list(chosen)
        etree.strip_tags(root, f"{_MC}AlternateContent")
        return root

    def part(self, reference: str | None) -> "Part | None":
        found = self._relationships.get(reference or "")
        return self._named(found.target) if found and not found.external else None

    def address(self, reference: str | None, fragment: str | None = None) -> str:
        """Empty unless it is one that a note can link to."""
        found = self._relationships.get(reference or "")
        return (found and safe_address(found.target + (f"#{fragment}" if fragment else ""))) or ""

    def related(self, kind: str) -> "Part | None":
        return next((self.part(key) for key, each in self._relationships.items() if each.kind == kind), None)

    def related_root(self, kind: str) -> Element:
        """An empty element if there is no such part."""
        return found.root if (found := self.related(kind)) else etree.Element("missing")

    @cached_property
    def _relationships(self) -> dict[str, Relationship]:
        name = posixpath.basename(self.name.replace("\\", "/"))
        listing = self._named(f"_rels/{name}.rels")
        return {
            each.get("Id"): Relationship(
                each.get("Type", "").rpartition("/")[2], each.get("Target", ""), each.get("TargetMode") == "External"
            )
            for each in (listing.root if listing else ())
        }

    def _named(self, target: str) -> "Part | None":
        path = posixpath.join("/", posixpath.dirname(self.name.replace("\\", "/")), target.replace("\\", "/"))
        return self._parts.get(_key(path))


@contextmanager
def main_part(path: Path, usual_name: str) -> Iterator[Part]:
    """The document, workbook or presentation, whose root has the name of the usual file."""
    _check_unlocked(path)
    with zipfile.ZipFile(path) as archive:
        parts: dict[str, Part] = {}
        parts.update({_key(f"/{name}"): Part(archive, name, parts) for name in archive.namelist()})
        main = Part(archive, "", parts).related("officeDocument") or parts.get(f"/{usual_name}")
        if not main or local_name(main.root) != Path(usual_name).stem:
            raise ValueError(msg("it holds no {name}", name=Path(usual_name).stem))
        yield main


def local_name(element: Element) -> str:
    return str(element.tag.rpartition("}")[2])


def is_true(value: str | None) -> bool:
    return value in ("1", "true", "on")


def _key(path: str) -> str:
    return posixpath.normpath(unquote(path).replace("\\", "/")).lower()


def _check_unlocked(path: Path) -> None:
    """Office wraps an encrypted file in its older container format."""
    with path.open("rb") as file:
        if file.read(len(_COMPOUND_FILE)) != _COMPOUND_FILE:
            return
        if "EncryptedPackage".encode("utf-16-le") in file.read():
            raise DeskhandError(msg("it is locked with a password"))
    raise DeskhandError(msg("it is in the Office 97-2003 format, despite its name. Save it in the current one"))
