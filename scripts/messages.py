"""Collects the messages of the source, the help and the page into the Chinese catalogue, and compiles it.

`make messages` runs it. It exits 1 while a message lacks its Chinese.
"""

import ast
import io
import json
import sys
from collections.abc import Iterator
from pathlib import Path

from babel.messages.catalog import Catalog
from babel.messages.extract import extract
from babel.messages.mofile import write_mo
from babel.messages.pofile import read_po, write_po

from deskhand.cli import app, translation
from state.i18n.catalogue import DOMAIN, LOCALES

ROOT = Path(__file__).parents[1]
PACKAGES = ("deskhand", "evals", "graphs", "nodes", "tools", "librarian", "memory", "provider", "ledger", "state")
ASSETS = ROOT / "deskhand/console/assets"
SOURCE = LOCALES / "zh/LC_MESSAGES" / f"{DOMAIN}.po"
_TEMPLATES = {"msg": 1, "plural": 2}  # How many of a function's first arguments are templates.


def source_files() -> list[Path]:
    return sorted(path for package in PACKAGES for path in (ROOT / package).rglob("*.py"))


def calls_in(path: Path) -> Iterator[tuple[ast.Call, list[ast.expr]]]:
    """Each call that makes a message, with its templates."""
    source = path.read_text(encoding="utf-8")
    for node in ast.walk(ast.parse(source)) if "state.i18n" in source else ():
        if isinstance(node, ast.Call) and isinstance(node.func, ast.Name) and node.func.id in _TEMPLATES:
            yield node, node.args[: _TEMPLATES[node.func.id]]


def page_messages() -> Iterator[tuple[Path, str]]:
    for path in sorted(ASSETS.rglob("*.js")):
        with path.open("rb") as script:
            found = extract("javascript", script, {"t": None}, options={"jsx": False, "parse_template_string": True})
            yield from ((path, str(message)) for _, message, _, _ in found)


def all_messages() -> Iterator[tuple[Path, str]]:
    for path in source_files():
        for _, templates in calls_in(path):
            yield from ((path, str(each.value)) for each in templates if isinstance(each, ast.Constant))
    yield from ((ROOT / "deskhand/cli/translation.py", text) for text in translation.templates(app))
    yield from page_messages()


def read_translations() -> dict[str, str]:
    with SOURCE.open("rb") as file:
        return {str(each.id): str(each.string) for each in read_po(file) if each.id and each.string}


def updated(translations: dict[str, str]) -> Catalog:
    """Holds today's messages only. Its dates are fixed, so that the files change only with the messages."""
    with SOURCE.open("rb") as file:
        catalog = read_po(file)
    for old in [each.id for each in catalog if each.id]:
        del catalog[old]
    for path, text in all_messages():
        catalog.add(text, translations.get(text, ""), [(path.relative_to(ROOT).as_posix(), 0)]).flags.clear()
    return catalog


def files_of(catalog: Catalog) -> dict[Path, bytes]:
    source, compiled = io.BytesIO(), io.BytesIO()
    write_po(source, catalog, width=0, include_lineno=False, sort_by_file=True)
    write_mo(compiled, catalog)
    page = {text: catalog[text].string for _, text in page_messages()}
    return {
        SOURCE: source.getvalue(),
        SOURCE.with_suffix(".mo"): compiled.getvalue(),
        ASSETS / "zh.json": json.dumps(page, ensure_ascii=False, indent=0, sort_keys=True).encode() + b"\n",
    }


def main() -> None:
    catalog = updated(read_translations())
    for path, content in files_of(catalog).items():
        path.write_bytes(content)
    if lacking := sum(not each.string for each in catalog):
        sys.exit(f"{lacking} messages lack their Chinese. Fill in each empty msgstr of {SOURCE}, and run this again.")


if __name__ == "__main__":
    main()
