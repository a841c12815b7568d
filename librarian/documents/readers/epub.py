"""Reads an EPUB's chapters, in reading order."""

import posixpath
from pathlib import Path
from urllib.parse import unquote
from zipfile import ZipFile

from lxml import etree
from w3lib.encoding import html_body_declared_encoding

from librarian.documents.drafts import BlobStore, Draft
from librarian.documents.readers.formulas import write_formulas
from librarian.documents.readers.markup import blocks, from_html, parse_html, titled
from librarian.text.decoding import decode
from state.errors import DeskhandError
from state.i18n import msg

_ENCRYPTION = "META-INF/encryption.xml"


def read_book(path: Path, blobs: BlobStore) -> list[Draft]:
    with ZipFile(path) as book:
        package_name = _xml(book, "META-INF/container.xml").find(".//{*}rootfile").get("full-path")
        package = _xml(book, package_name)
        items = {item.get("id"): item for item in package.iter("{*}item")}
        spine = (items[entry.get("idref")] for entry in package.iter("{*}itemref"))
        names = [_beside(package_name, item.get("href")) for item in spine if item.get("properties") != "nav"]
        # Fonts alone are often encrypted in books that are not locked.
        if _ENCRYPTION in book.namelist():
            locked = {unquote(each.get("URI")) for each in _xml(book, _ENCRYPTION).iter("{*}CipherReference")}
            if locked.intersection(names):
                raise DeskhandError(msg("it is locked by its publisher (DRM)"))
        authors = [each.text.strip() for each in package.iter("{*}creator") if each.text]
        draft = Draft(title=package.findtext(".//{*}title") or "", properties={"author": authors})
        body = blocks(_chapter(book, name, draft, blobs) for name in names)
    draft.body = titled(draft.title, body) if body else ""
    return [draft]


def _chapter(book: ZipFile, name: str, draft: Draft, blobs: BlobStore) -> str:
    data = book.read(name)
    root = parse_html(decode(data, declared=html_body_declared_encoding(data))[0])
    write_formulas(root)
    for picture in root.iter("img"):
        if (member := _beside(name, picture.get("src", ""))) in book.NameToInfo:
            picture.set("src", blobs.attach(draft, posixpath.basename(member), book.read(member)))
    return from_html(root, draft, blobs)


def _beside(name: str, address: str) -> str:
    return posixpath.normpath(posixpath.join(posixpath.dirname(name), unquote(address)))


def _xml(book: ZipFile, name: str) -> etree._Element:
    return etree.fromstring(book.read(name), etree.XMLParser(resolve_entities=False))
