"""What the owner's rules make of the inbox's files."""

from librarian.collection import Collection
from librarian.note import Note
from librarian.survey.destination import Destination, Finder
from librarian.survey.finding import Finding, finding_for
from state.i18n import msg


def rule_finder(collection: Collection) -> Finder:
    def find(note: Note) -> Destination | None:
        outcome = collection.vault.rulebook.outcome(note)
        return None if outcome.folder is None else Destination(outcome.folder, outcome.reason)

    return find


def left_alone(collection: Collection, note: Note) -> Finding | None:
    """Also where a rule cannot be checked, since that rule may have another place for it."""
    outcome = collection.vault.rulebook.outcome(note)
    if not outcome.stays:
        return None
    finding = finding_for(note, "skipped", msg("It stays in the inbox because {cause}.", cause=outcome.stays))
    finding.rule = outcome.rule
    return finding


def apply_rules(collection: Collection, note: Note, finding: Finding) -> None:
    """Name the rule that applies, and merge nothing into a note that is to be left alone."""
    rulebook = collection.vault.rulebook
    outcome = rulebook.outcome(note)
    finding.rule = outcome.rule
    if finding.kind == "match" and (why := rulebook.leaving(collection.note_or_name(str(finding.other))).stays):
        finding.reason = msg(
            "It is much like {other}, but is not merged into it, because {cause}.", other=finding.other, cause=why
        )
        finding.kind, finding.related, finding.other = "new", finding.other, None
        finding.sure = outcome.folder is not None
