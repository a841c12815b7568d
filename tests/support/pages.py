"""The READMEs and the manual, parsed."""

import re
import shlex
from functools import cache
from pathlib import Path

from markdown_it import MarkdownIt

ROOT = Path(__file__).parents[2]
READMES = sorted(ROOT.glob("README*.md"))
PAGES = [*READMES, ROOT / "CHANGELOG.md", ROOT / "CONTRIBUTING.md", *sorted(ROOT.glob("docs/*.md"))]
_MARKDOWN = MarkdownIt().enable("table")


@cache
def tokens(page):
    return _MARKDOWN.parse(page.read_text(encoding="utf-8"))


def spans(page):
    return [span for token in tokens(page) for span in token.children or ()]


def blocks(page, language):
    return [token.content for token in tokens(page) if token.type == "fence" and token.info == language]


def shell_lines(page):
    return [line for block in blocks(page, "sh") for line in block.replace("\\\n", "").splitlines()]


def calls_of(program, lines):
    """The arguments of each line that runs the program, whatever variables or folder come before its name."""
    found = (re.match(rf"(?:\w+=\S+ )*(?:\S+/)?{program} (.*)", line.strip()) for line in lines)
    return [shlex.split(match[1], comments=True) for match in found if match]


def patched(source, diff):
    for hunk in diff.split("@@\n"):
        lines = hunk.splitlines(keepends=True)
        before, after = ("".join(line[1:] for line in lines if line[0] != mark) for mark in "+-")
        assert source.count(before) == 1, before
        source = source.replace(before, after)
    return source
