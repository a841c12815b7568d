"""Blanks what a model wrote while it had a forgotten memory in its prompt, whatever the wording."""

import json
import re
from collections.abc import Callable, Collection, Iterator
from typing import Any

from memory.forgetting.redaction import NOTE_PLACES, STRUCTURE
from memory.search.text import key_terms
from provider.messages import Json, compact_json
from provider.replies.signed_reasoning import SIGNED
from state.actions import HAND_OVER
from state.memories import FORGOTTEN
from state.text.chinese import CJK

_STEM = 5  # "allergy" and "allergic" have different stems, but start alike.
_NAME = re.compile(rf"(?!(?:.*?[{CJK}]){{3}})\S{{1,64}}")
_ARGUMENTS = re.compile(r"(?<=\()[^;]+(?=\) )")
_NOTE_SUFFIXES = (".md", ".markdown", ".txt")
_SIGNED_FIELDS = (SIGNED, "extra_content")  # The second is Gemini's.
_ASK_USER = "ask_user"
# Tools whose results quote replies, and the keys that hold the quotations.
_QUOTING = {"read_result": {"data", "text"}, "delegate": {"answer"}, HAND_OVER: {"staff_answer"}}
# How the entries of a summary, or of the reminder to a resumed run, begin.
_ENTRY = re.compile(r"^(?=User: |You: |Reads: |Your plan then: |\w+-\d+-\d+ \S+ )", re.MULTILINE)
_MODELS_ENTRY = re.compile(r"You: |Your plan then: |(?P<action>\w+-\d+-\d+) \S+ ")


def stems(text: str) -> set[str]:
    return {term[:_STEM] for term in key_terms(text)}


class ModelText:
    """Blanks a model's text in one thread.

    Each method takes one kind of stored text. A call keeps its ids and figures, which say what was done.
    """

    def __init__(self, said: str, distinctive: Collection[str]) -> None:
        """`said` is what the user wrote on the thread. `distinctive` are the stems that only the memory had."""
        self._said = said.casefold()
        self._distinctive = distinctive

    def prose(self, text: str) -> str:
        return FORGOTTEN if text.strip() else text

    def goal(self, text: str) -> str:
        """A sub-agent's, which may be the user's message passed on."""
        return text if self._is_users(text) else FORGOTTEN

    def arguments(self, text: str) -> str:
        return _edited(text, self._blank)

    def receipts(self, text: str) -> str:
        """An episode's, such as `send_mail(ann) done`."""
        return _ARGUMENTS.sub(lambda found: ", ".join(self._blank(found[0].split(", "))), text)

    def reply(self, text: str) -> str:
        """The record of a model call, with its reasoning and the endpoint's raw answer."""

        def edit(reply: Json) -> Json:
            problem = {"problem": FORGOTTEN} if reply.get("problem") else {}
            return {"message": self._assistant(reply["message"]), **problem} if "message" in reply else reply

        return _edited(text, edit)

    def call(self, text: str) -> str:
        def edit(call: Json) -> Json:
            options, why = call["options"], call.get("why", "")
            written = [value for option in options for value in self._written(option.get("args"))]
            for value in written:
                why = why.replace(value, FORGOTTEN)
            briefing = {"staff_note": FORGOTTEN} if options[0]["tool"] == HAND_OVER else {}
            blanked = [self._blank(option) | {"tool": option["tool"]} for option in options]
            return call | briefing | ({"options": blanked, "why": why} if written else {})

        return _edited(text, edit)

    def result(self, text: str, tool: str, args_were_blanked: bool) -> str:
        """A result may repeat its call's words. The answer to a question is the user's own."""
        if tool == _ASK_USER or not (args_were_blanked or tool in _QUOTING):
            return text
        return _edited(text, lambda result: self._blank(result, quotations=_QUOTING.get(tool, ())))

    def messages(self, text: str, source: str, blanked_actions: Collection[str]) -> str:
        return _edited(text, lambda messages: list(self._messages(messages, source, blanked_actions)))

    def _messages(self, messages: list[Json], source: str, blanked_actions: Collection[str]) -> Iterator[Json]:
        calls = {call["id"]: call for message in messages for call in message.get("calls", ())}
        for position, message in enumerate(messages):
            content = message.get("content", "")
            if message["role"] == "assistant":
                yield self._assistant(message)
                continue
            if call := calls.get(message.get("call_id")):
                content = self.result(content, call["name"], any(self._written(call.get("arguments"))))
            elif message["role"] == "user" and source == "model":
                content = self.goal(content)
            elif message["role"] == "user" and source == "system":
                # What follows a reply is its correction, which quotes it.
                content = FORGOTTEN if position else _without_models_entries(content, blanked_actions)
            yield message | ({"content": content} if content else {})

    def _assistant(self, message: Json) -> Json:
        """Without the provider's own fields, which hold the model's reasoning."""
        calls = [
            {"id": call["id"], "name": call["name"], "arguments": self._blank(call.get("arguments", {}))}
            for call in message.get("calls", ())
        ]
        kept = {"role": "assistant", "content": self.prose(message.get("content", "")), "calls": calls}
        return {key: value for key, value in kept.items() if value}

    def _blank(self, value: Any, key: str = "", quotations: Collection[str] = ()) -> Any:
        if isinstance(value, dict):
            return {name: self._blank(each, name, quotations) for name, each in value.items()}
        if isinstance(value, list):
            return [self._blank(each, key, quotations) for each in value]
        is_written = isinstance(value, str) and (key in quotations or not self._may_stay(value, key))
        return self.prose(value) if is_written else value

    def _written(self, value: Any, key: str = "") -> Iterator[str]:
        """The texts that `_blank` takes out."""
        if isinstance(value, dict):
            yield from (text for name, each in value.items() for text in self._written(each, name))
        elif isinstance(value, list):
            yield from (text for each in value for text in self._written(each, key))
        elif isinstance(value, str) and not self._may_stay(value, key):
            yield value

    def _may_stay(self, value: str, key: str) -> bool:
        if value == FORGOTTEN or self._is_users(value) or (key in NOTE_PLACES and value.endswith(_NOTE_SUFFIXES)):
            return True
        is_read_back = key in STRUCTURE or key == "status"
        return _NAME.fullmatch(value) is not None and (is_read_back or stems(value).isdisjoint(self._distinctive))

    def _is_users(self, text: str) -> bool:
        return text.strip().casefold() in self._said


def without_signed_reasoning(messages: str) -> str:
    """It is encrypted or signed, so the memory can be neither found in it nor redacted, yet the model reads it."""

    def unsigned(item: Json) -> Json:
        extra = {key: value for key, value in item.get("extra", {}).items() if key not in _SIGNED_FIELDS}
        calls = {"calls": list(map(unsigned, item["calls"]))} if "calls" in item else {}
        return (
            {key: value for key, value in item.items() if key != "extra"} | calls | ({"extra": extra} if extra else {})
        )

    is_signed = any(f'"{name}":' in messages for name in _SIGNED_FIELDS)
    return _edited(messages, lambda items: list(map(unsigned, items))) if is_signed else messages


def _without_models_entries(record: str, blanked_actions: Collection[str]) -> str:
    entries = _ENTRY.split(record)
    for position, entry in enumerate(entries):
        if (start := _MODELS_ENTRY.match(entry)) and (not start["action"] or start["action"] in blanked_actions):
            entries[position] = start[0] + FORGOTTEN + "\n" * entry.endswith("\n")
    return "".join(entries)


def _edited(text: str, edit: Callable[[Any], Any]) -> str:
    """Text that is not JSON, such as an endpoint's error, is left as it is."""
    try:
        value = json.loads(text)
    except (ValueError, RecursionError):
        return text
    edited = edit(value) if isinstance(value, dict | list) else value
    return text if edited == value else compact_json(edited)
