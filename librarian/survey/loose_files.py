"""Chooses folders for files that have no text, and gathers the unsure ones so that one answer files many."""

import posixpath
from collections import Counter, defaultdict
from collections.abc import Sequence
from contextlib import suppress
from functools import cache, cached_property

from librarian.collection import Collection
from librarian.files.names import fold, is_meaningless, portable
from librarian.filing.loose_files import loose_folder
from librarian.note import INBOX, Note, has_note_suffix, stem_and_suffix
from librarian.rules.file_kinds import kind_of
from librarian.survey.finding import Finding, finding_for
from librarian.text.words import is_mostly_chinese, words
from state.errors import DeskhandError
from state.i18n import msg, plural

# For each kind of file, the usual names of its folder. A new one takes the first in the library's language.
_FOLDERS = {
    "image": ("Photos", "图片", "Pictures", "Images", "照片"),
    "audio": ("Recordings", "录音", "Audio", "音频"),
    "video": ("Videos", "视频"),
    None: ("Files", "文件"),
}
# What cameras and recorders call a file, whatever is in it.
_DEVICE_WORDS = frozenset(words("img dsc pxl vid mvi image photo screenshot screen recording audio voice memo scan"))
_FEWEST_LETTERS = 3  # "Go" and "AI" turn up in names by chance.
_SAMPLED = 5
_CHOICES = 3


def loose_findings(collection: Collection, files: Sequence[Note]) -> list[Finding]:
    """A finding that lists `files` stands for all of them."""
    folders, findings, unsure = _Folders(collection), [], []
    for file in files:
        outcome = collection.vault.rulebook.outcome(file)
        if outcome.folder is not None:
            known = {"topics": [outcome.folder], "sure": True, "rule": outcome.rule}
            findings.append(finding_for(file, "new", outcome.reason).model_copy(update=known))
        elif not _subfolder(file) and len(named := folders.named_in(stem_and_suffix(file.name)[0])) == 1:
            reason = msg("It has no text, and its name says {folder}.", folder=named[0])
            findings.append(finding_for(file, "new", reason).model_copy(update={"topics": named, "sure": True}))
        else:
            unsure.append(file)
    guesses = folders.guessed([file for file in unsure if not _subfolder(file)])
    groups, home_of = defaultdict(list), cache(folders.for_kind)
    for file in unsure:
        subfolder, guess = _subfolder(file), guesses.get(file.name)
        groups[subfolder, guess, None if subfolder or guess else home_of(_kind(file.name))].append(file)
    for (_, guess, _), group in groups.items():
        [(kind, _)] = Counter(_kind(file.name) for file in group).most_common(1)
        findings.append(_for_group(folders, group, guess, home_of(kind)))
    return findings


def _for_group(folders: "_Folders", files: Sequence[Note], guess: str | None, home: str) -> Finding:
    topics = [guess, home] if guess else [home]
    if subfolder := portable(_subfolder(files[0]), "") if _subfolder(files[0]) else "":
        parents = [*folders.named_in(subfolder)[:1], home]
        is_same = [fold(posixpath.basename(each)) == fold(subfolder) for each in parents]
        topics = [each if same else f"{each}/{subfolder}" for each, same in zip(parents, is_same, strict=True)] + [home]
    reason = plural(
        "It has no text, and moves unchanged.",
        "It is one of {count:,} files with no text, which move unchanged.",
        len(files),
    )
    finding = finding_for(files[0], "new", reason)
    finding.topics = list(dict.fromkeys(filter(folders.is_usable, topics)))[:_CHOICES] or [""]
    finding.files = [file.name for file in files] if files[1:] else []
    return finding


class _Folders:
    def __init__(self, collection: Collection) -> None:
        self._collection = collection

    def named_in(self, name: str) -> list[str]:
        """The folders whose whole name is in it. Of a folder and its subfolder, only the subfolder."""
        said = set(words(name.replace("_", " "))) - _DEVICE_WORDS
        named = [folder for folder, own in self._words.items() if own <= said]
        return [folder for folder in named if not any(other.startswith(f"{folder}/") for other in named)]

    def guessed(self, files: Sequence[Note]) -> dict[str, str]:
        """By name, the folder whose notes use the words of a file's name."""
        stems = {file.name: stem_and_suffix(file.name)[0] for file in files}
        telling = [f for f in files if not is_meaningless(stems[f.name]) and set(words(stems[f.name])) - _DEVICE_WORDS]
        if not (telling and self._collection.topic_cards):
            return {}
        from librarian.topics.refit_policy import place_among

        placements = place_among(self._collection.topic_cards, telling, self._collection.topics, self._collection.cache)
        guesses = {
            file.name: placement.topics[0]
            for file, placement in zip(telling, placements, strict=True)
            if placement.topics and placement.likely and not placement.new_topic
        }
        return guesses | {file.name: named[0] for file in telling if (named := self.named_in(stems[file.name]))}

    def for_kind(self, kind: str | None) -> str:
        """Where the library keeps such files apart from notes, or else its attachments, or else a new folder."""
        collection, held = self._collection, defaultdict(list)
        for name in collection.files_under("") if kind else ():
            if _kind(name) == kind and "/" in name:
                held[name.partition("/")[0]].append(name)
        usual = [fold(name) for name in _FOLDERS[kind]]
        for folder in sorted(held, key=lambda each: -len(held[each])):
            is_attached = any(collection.links.is_linked(collection.location(name)) for name in held[folder][:_SAMPLED])
            has_notes = any(map(has_note_suffix, collection.files_under(folder)))
            if not (is_attached or has_notes) and self.is_usable(folder):
                return folder
        existing = (topic for topic in collection.topics if fold(posixpath.basename(topic)) in usual)
        common = collection.vault.common_attachments
        in_use = common if common and collection.files_under(common) and self.is_usable(common) else None
        return next(existing, in_use) or _FOLDERS[kind][is_mostly_chinese(" ".join(collection.topics))]

    def is_usable(self, folder: str) -> bool:
        with suppress(DeskhandError):
            return bool(loose_folder(self._collection, folder)[0])
        return False

    @cached_property
    def _words(self) -> dict[str, set[str]]:
        names = {folder: posixpath.basename(folder).replace("_", " ") for folder in self._collection.topics}
        long = (
            folder
            for folder, name in names.items()
            if sum(c.isalpha() * (1 + (c > "\u2e7f")) for c in name) >= _FEWEST_LETTERS
        )
        return {folder: own for folder in long if (own := set(words(names[folder])))}


def _subfolder(file: Note) -> str:
    """The one at the top of the inbox that it is in."""
    return posixpath.dirname(file.name.removeprefix(INBOX)).partition("/")[0]


def _kind(name: str) -> str | None:
    return kind if (kind := kind_of(name)) in _FOLDERS else None
