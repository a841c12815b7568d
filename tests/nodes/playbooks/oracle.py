"""Reads a generated vault's links with a resolver that shares nothing with the product's."""

import json
import posixpath
import re
from urllib.parse import unquote

# Each generated link follows its own number, so it can be found again however it has been rewritten.
LINK = re.compile(
    r"""\bL(?P<id>\d+):? "?!?(?:\[\[(?P<wiki>[^\]|]+)|\[\w*\]\((?:<(?P<angled>[^>]+)>|(?P<bare>[^) ]+))"""
    r"""|<img src="(?P<html>[^"]+)"|\[x\]\[(?P<label>[\w-]+)\])"""
)


class Oracle:
    def __init__(self, files, roots):
        self.files = {name: data for name, data in files.items() if "/." not in name}
        self.roots = roots

    def links(self):
        """Each link's number, its file, the file that it leads to, and its anchor."""
        for source, data in self.files.items():
            if source.endswith(".canvas"):
                for node in json.loads(data)["nodes"]:
                    yield node["id"], source, self.at(posixpath.normpath(f"library/{node['file']}")), ""
            elif source.endswith(".md"):
                text = data.decode()
                for found in LINK.finditer(text):
                    written = found[found.lastgroup]
                    if found["label"]:
                        written = re.search(rf"^\[{written}\]: (\S+)", text, re.MULTILINE)[1]
                    target, _, anchor = (written if found["wiki"] else unquote(written)).partition("#")
                    yield found["id"], source, self.resolve(target, source, bool(found["wiki"])), anchor

    def at(self, path):
        return next((name for name in self.files if name.lower() in (path.lower(), f"{path.lower()}.md")), None)

    def resolve(self, target, source, is_wiki):
        """None if it is dead or ambiguous, or if Obsidian and a plain viewer would show different files."""
        beside = self.at(posixpath.normpath(posixpath.join(posixpath.dirname(source), target)))
        if target.startswith(("./", "../")):
            return beside
        own = next(root for root in self.roots if source.startswith(root))
        for root in [own, *(self.roots if is_wiki else [])]:
            ends = (f"/{target.lower()}", f"/{target.lower()}.md")
            found = [name for name in self.files if name.startswith(root) and name.lower().endswith(ends)]
            if found:
                # To Obsidian, Gits/a.md is under the folder git: it compares the start of the text.
                near = [name for name in found if name.lower().startswith(posixpath.dirname(source).lower())] or found
                shortest = [name for name in near if len(name) == min(map(len, near))]
                best = self.at(root + target) or (shortest[0] if len(shortest) == 1 else None)
                return best if is_wiki or beside in (None, best) else None
        return None

    def identity(self, name):
        """A note's own mark, which a merge carries along, or an attachment's bytes."""
        data = self.files[name]
        return re.search(rb"Mark \d+\.", data)[0] if name.endswith(".md") else data
