"""Tries a library's rules on some files, and changes nothing."""

from collections.abc import Sequence

from librarian.collection import Collection
from librarian.documents import is_document
from librarian.note import INBOX, has_note_suffix
from librarian.subfolders import Mode, is_subfolder
from librarian.subfolders.selection import whole_subfolders
from librarian.wording import as_sentence
from state.i18n import Localizable, join, msg
from state.rules import Trial


def try_rules(collection: Collection, names: Sequence[str], subfolders: Mode) -> list[Trial]:
    if len(list(filter(is_document, names))) > 1:
        _ = collection.inbox_notes  # Converted together, they share their workers.
    whole = {file: each.name for each in whole_subfolders(collection, subfolders) for file in each.files}
    return [_trial(collection, name, whole.get(name)) for name in names]


def _trial(collection: Collection, name: str, subfolder: str | None) -> Trial:
    note, file = collection.note_or_name(name), name.removeprefix(INBOX)
    outcome = collection.vault.rulebook.outcome(note)
    labels = [rule.label for rule in outcome.rules]
    if outcome.stays:
        return Trial(
            file=file, action="leave", rules=labels, reason=msg("It stays, because {cause}.", cause=outcome.stays)
        )
    if subfolder:
        whole = _trial(collection, subfolder, None)
        moves = msg("It moves as one with {subfolder}.", subfolder=subfolder.removeprefix(INBOX))
        return whole.model_copy(update={"file": file, "reason": join(" ", [moves, whole.reason])})
    if not (has_note_suffix(name) or is_subfolder(name)) and collection.links.is_linked(collection.location(name)):
        return Trial(file=file, action="none", reason=msg("It is an attachment, and goes with its note."))
    if not labels:
        return Trial(file=file, action="none", reason=msg("No rule matches, so organising decides."))
    added = {"tags": outcome.tags, "properties": outcome.properties}
    effect = outcome.rules[0].model_copy(update={"folder": "." if outcome.folder == "" else outcome.folder, **added})
    reason = _capitalized(as_sentence(effect.effect_in_words()))
    shown = {"file": file, "rules": labels, "folder": outcome.folder, "reason": reason}
    return Trial.model_validate(shown | added | {"action": "label" if outcome.folder is None else "file"})


def _capitalized(text: str) -> str:
    """In English alone: Chinese has no capitals."""
    english = text[0].upper() + text[1:]
    return Localizable(english, text.code) if isinstance(text, Localizable) else english
