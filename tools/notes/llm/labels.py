"""Asks the model for summaries and topics. An unsure note still waits, and a sure one stays where it was going."""

from collections import Counter
from collections.abc import Sequence
from contextlib import suppress
from itertools import accumulate

from pydantic import BaseModel

from librarian.files.names import fold, is_portable
from librarian.filing.check_summary import is_about
from librarian.filing.summaries import plain_summary
from librarian.note import Note
from librarian.survey.finding import Finding
from provider.messages import Json, compact_json, estimate_tokens
from state.config.settings import fingerprint
from state.errors import DeskhandError
from state.i18n import msg
from tools.notes.llm.batches import Entry, Question, Task, instructions
from tools.notes.workspace import Workspace

NOTES_THAT_MUST_FIT = 8
LONGEST_START = 400  # Tokens.
LONGEST_TITLE = 80
LONGEST_NAME = 40
REPLY_TOKENS = 70
MOST_NEW_TOPICS = 20


class Label(Entry):  # noqa: D101
    # One note's summary and topic. A docstring would be sent to the model, in the schema.
    summary: str | None = None
    topic: str | None = None


class Labels(BaseModel):  # noqa: D101
    # The reply to one batch. A docstring would be sent to the model, in the schema.
    entries: list[Label]


class LabelTask(Task):
    """The task of summarising notes and suggesting their topics."""

    title = msg("Asking the model")
    schema = Labels

    def __init__(self, workspace: Workspace, notes: Sequence[tuple[Note, Finding]]) -> None:
        self.instructions = instructions("labels", limit=workspace.options.summary_limit)
        self._workspace = workspace
        self._notes = {note.name: (note, finding) for note, finding in notes}
        self._wanted = {note.name: self._wanted_for(note, finding) for note, finding in notes}
        # Where not all topics fit, those that the notes resemble are shown.
        guessed = Counter(topic for _, finding in notes for topic in finding.topics)
        topics = sorted(workspace.public_topics(workspace.collection), key=lambda topic: -guessed[topic])
        self._topics = {fold(topic): topic for topic in topics}
        self._tokens = list(accumulate(estimate_tokens(f'"{topic}",') for topic in self._topics.values()))
        self._new_topics: dict[str, str] = {}

    def questions(self, room: int) -> list[Question]:
        share = room * 3 // 4 // NOTES_THAT_MUST_FIT - REPLY_TOKENS
        topics = fingerprint(*sorted(self._topics))
        questions = []
        for name, wanted in self._wanted.items():
            if wanted:
                note = self._notes[name][0]
                shown: Json = {"title": note.title[:LONGEST_TITLE], "wanted": wanted}
                left = min(LONGEST_START, share - estimate_tokens(compact_json(shown)))
                identity = fingerprint(self.instructions, note.digest, *wanted, topics if "topic" in wanted else "")
                questions.append(
                    Question(name, identity, shown | {"start": start_of(note.content, left)}, REPLY_TOKENS)
                )
        return questions

    def message(self, entries: list[Json], room: int) -> Json:
        fitting = list(self._topics.values())[: sum(total <= room // 4 for total in self._tokens)]
        new = list(self._new_topics.values())[:MOST_NEW_TOPICS]
        return {"topics": sorted(fitting), "new_topics": new, "notes": entries}

    def take(self, note: str, answer: str) -> None:
        label, finding, wanted = Label.model_validate_json(answer), self._notes[note][1], self._wanted[note]
        if "summary" in wanted:
            with suppress(DeskhandError):  # The note's own lead sentence stays.
                summary = plain_summary(label.summary or "", self._workspace.options.summary_limit)
                if self._is_sound(summary, self._notes[note][0]):
                    finding.summary = summary
        if "topic" in wanted and (topic := self._usable(label.topic or "")):
            self._offer(finding, topic)

    def _is_sound(self, summary: str, note: Note) -> bool:
        """Only a note that may have been in its batch can have been mistaken for it."""
        asked = [name for name, wanted in self._wanted.items() if wanted]
        at, reach = asked.index(note.name), self.most_in_a_batch - 1
        return is_about(summary, note, (self._notes[name][0] for name in asked[max(0, at - reach) : at + reach + 1]))

    def _wanted_for(self, note: Note, finding: Finding) -> list[str]:
        summary = ["summary"] if finding.wants_summary and note.front.patchable else []
        return summary + (["topic"] if finding.kind == "new" and not finding.sure else [])

    def _usable(self, name: str) -> str | None:
        """A topic as the library spells it, or a free and portable name for a new one."""
        name, collection = name.strip().strip("/"), self._workspace.collection
        if fold(name) in self._topics:
            return self._topics[fold(name)]
        if not (0 < len(name) <= LONGEST_NAME and name.isprintable() and is_portable(name)):
            return None
        try:
            collection.path(name)
        except DeskhandError:
            return None
        if self._workspace.privacy.hides_path(name) or collection.listings.find(collection.library, name):
            return None
        return self._new_topics.setdefault(fold(name), name)

    def _offer(self, finding: Finding, topic: str) -> None:
        """It becomes the best guess only where the library bears it out. The model is never shown those guesses."""
        options = ([finding.new_topic] if finding.new_topic else []) + finding.topics
        names_a_folder = bool(finding.new_topic) and fold(topic) not in self._topics
        leads = names_a_folder or topic in options
        finding.topics = list(dict.fromkeys([topic, *options] if leads else [*options, topic]))
        finding.new_topic, finding.other_names = None, []
        finding.reason += " " + msg("The model suggests {topic}.", topic=topic)


def start_of(body: str, tokens: int) -> str:
    text = " ".join(body[: LONGEST_START * 20].split())
    while text and (size := estimate_tokens(compact_json(text))) > tokens:
        text = text[: max(0, len(text) * tokens // size - 1)]
    return text
