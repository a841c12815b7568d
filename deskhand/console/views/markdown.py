"""Parses Markdown into a tree from which the page builds its own nodes, so that no text is ever read as HTML."""

import re
from collections.abc import Callable
from functools import cache
from typing import Any
from urllib.parse import unquote

from markdown_it import MarkdownIt
from markdown_it.rules_inline import StateInline
from markdown_it.tree import SyntaxTreeNode

from librarian.links.syntax import Link

LONGEST = 200_000  # Characters that are parsed. The rest follows as plain text.
Node = str | list[Any]  # A text, or [tag, attributes, *children].
FileFor = Callable[[Link], str | None]
_WIKI_LINK = re.compile(r"(!?)\[\[([^\[\]|\n]{1,500}?)(?:\\?\|([^\[\]\n]{0,500}))?\]\]")
_WEB = re.compile(r"https?://|mailto:", re.IGNORECASE)
_PICTURE = re.compile(r"\.(png|jpe?g|gif|webp|avif|bmp)\Z", re.IGNORECASE)


def markdown_tree(text: str, file_for: FileFor = lambda link: None) -> list[Node]:
    """`file_for` names the library's file that a link leads to. Nothing is loaded from the web, not even a picture."""
    tree = _children(SyntaxTreeNode(_parser().parse(text[:LONGEST])), file_for)
    return [*tree, ["pre", {}, text[LONGEST:]]] if len(text) > LONGEST else tree


def is_shown_picture(name: str) -> bool:
    """Not SVG, which can hold a script."""
    return _PICTURE.search(name) is not None


@cache
def _parser() -> MarkdownIt:
    parser = MarkdownIt("js-default")
    parser.inline.ruler.before("link", "wiki_link", _wiki_link)
    return parser


def _wiki_link(state: StateInline, silent: bool) -> bool:
    if not (found := _WIKI_LINK.match(state.src, state.pos, state.posMax)):
        return False
    if not silent:
        token = state.push("wiki_link", "", 0)
        token.attrs, token.content, token.markup = {"href": found[2].strip()}, found[3] or found[2], found[1]
    state.pos = found.end()
    return True


def _children(parent: SyntaxTreeNode, file_for: FileFor) -> list[Node]:
    return [node for child in parent.children for node in _nodes(child, file_for)]


def _nodes(node: SyntaxTreeNode, file_for: FileFor) -> list[Node]:
    children = _children(node, file_for)
    match node.type:
        case "text" | "text_special":
            return [node.content]
        case "softbreak" | "hardbreak":
            return [["br", {}]]
        case "code_inline":
            return [["code", {}, node.content]]
        case "fence" | "code_block":
            return [["pre", {}, node.content.removesuffix("\n")]]
        case "link" | "image" | "wiki_link":
            return [_link(node, children, file_for)]
        case "ordered_list":
            return [["ol", node.attrs, *children]]
    return children if node.type == "inline" or node.hidden else [[node.tag, {}, *children]]


def _link(node: SyntaxTreeNode, children: list[Node], file_for: FileFor) -> Node:
    address = str(node.attrs.get("href") or node.attrs.get("src") or "")
    label = children or [node.content or unquote(address)]
    if _WEB.match(address):
        return ["web", {"href": address}, *label]
    target = address.partition("#")[0]
    link = Link("wiki", target) if node.type == "wiki_link" else Link("markdown", unquote(target))
    if not (file := file_for(link) if target else None):
        return ["span", {}, *label]
    is_embedded = node.type == "image" or node.markup == "!"
    return ["picture" if is_embedded and is_shown_picture(file) else "note", {"file": file}, *label]
