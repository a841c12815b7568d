"""A small, untidy vault full of links, from a seed."""

import json
import posixpath
from itertools import count
from urllib.parse import quote

from tests.nodes.playbooks.oracle import Oracle

WORDS = {
    "git": "commit branch rebase merge stash remote checkout history",
    "cooking": "soup onion simmer garlic butter stock salt oven",
    "花园": "浇水 堆肥 修剪 种子 花盆 阳台 施肥 扦插",
}
NAMES = ["Notes", "Plan", "Basics", "My tips", "笔记一", "Log", "Ideas", "Untitled"]
CODE = "`[[Plan]] [x](Plan.md)`"


class Generator:
    def __init__(self, chance, inbox):
        self.chance, self.inbox, self.numbers = chance, inbox, count(1)
        self.roots = ["library/"] if inbox.startswith("library/") else ["library/", "inbox/"]
        self.files = {"library/.obsidian/app.json": b"{}"} if chance.random() < 0.5 else {}

    def vault(self):
        chance = self.chance
        for topic in WORDS:
            self.add_notes(f"library/{topic}", [topic] * 5 + chance.sample(list(WORDS), 1))
        self.add_notes("library/Gits", ["git"] * 2)
        self.add_notes("library", [chance.choice(list(WORDS))])
        self.add_notes(self.inbox, chance.choices(list(WORDS), k=5))
        notes = [name for name in self.files if name.endswith(".md")]
        for note in chance.sample(notes, 10) + notes[-2:]:
            picture = posixpath.join(posixpath.dirname(note), chance.choice(["pic.png", "img/a b.png", "图.png"]))
            self.files[picture] = f"picture {next(self.numbers)}".encode()
        for note in notes:
            self.add_links(note)
        for note in chance.sample(notes, 4):
            # A twin in the same folder, whose links therefore mean the same.
            extra = chance.choice(["", f"\n{self.sentence('git')}\n"])
            self.files[note.replace(".md", " copy.md")] = self.files[note] + extra.encode()
        cards = chance.sample([note for note in notes if note.startswith("library/")], 4)
        nodes = [
            {"id": f"card {n}", "type": "file", "file": note.removeprefix("library/")} for n, note in enumerate(cards)
        ]
        self.files["library/map.canvas"] = json.dumps({"nodes": nodes}).encode()
        return self.files

    def sentence(self, topic):
        return f"{' '.join(self.chance.choices(WORDS[topic].split(), k=24))} {next(self.numbers)}."

    def add_notes(self, folder, topics):
        for name, topic in zip(self.chance.sample(NAMES, len(topics)), topics, strict=True):
            tag = self.chance.choice(["to-do", "to-do", "ToDo"])
            body = f"# {name}\n\n{self.sentence(topic)}\n\n## Part\n\nMark {next(self.numbers)}. ^block\n\n{CODE}\n"
            self.files[f"{folder}/{name}.md"] = f"---\ntags: [{tag}]\n---\n{body}".encode()

    def add_links(self, note):
        chance, oracle, text = self.chance, Oracle(self.files, self.roots), self.files[note].decode()
        root = next(root for root in self.roots if note.startswith(root))
        known = [name for name in oracle.files if name.startswith(root)]
        near = [name for name in known if name.startswith(posixpath.dirname(note) + "/")]
        for target in chance.sample(known, 2) + chance.sample(near, 2):
            relative = posixpath.relpath(target, posixpath.dirname(note))
            path = chance.choice([relative, f"./{relative}", posixpath.basename(target), target.removeprefix(root)])
            anchor = chance.choice(["", "#Part", "#^block"]) if target.endswith(".md") else ""
            number, wiki = next(self.numbers), f"[[{path.removesuffix('.md')}{anchor}"
            forms = [f"{wiki}]]", f"!{wiki}|x]]", f"[x]({quote(path)}{anchor})", f"![](<{path}>)"]
            forms += [f'<img src="{quote(path)}">', f"[x][{number}]\n\n[{number}]: {quote(path)}", f'"{wiki}]]"']
            form = chance.choice(forms)
            if oracle.resolve(path, note, "[[" in form) != target:
                continue
            if form.startswith('"'):
                text = text.replace("---\n", f"---\nL{number}: {form}\n", 1)
            else:
                text += f"\nL{number} {form}\n"
        self.files[note] = text.replace("\n", chance.choice(["\n", "\n", "\r\n"])).encode()
