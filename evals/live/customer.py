"""A model that plays a customer with a persona and a goal that the agent is not shown."""

import re
from pathlib import Path

from evals.harness.case import Customer
from provider.chat import Chat
from provider.errors import ProviderError
from provider.messages import Message, compact_json
from state.errors import DeskhandError
from state.model import ModelSettings, Usage
from state.report import Approval
from state.text.chinese import has_chinese
from state.text.clip import clip
from state.text.prompts import read_prompt

TRIES = 2
LONGEST_HEARD = 1200
LONGEST_MESSAGE = 600
OPEN = "Write your first message to the agent: say what you want."
REPLY = "Write your next message to the agent."
IS_OVER = "Has the agent now done, answered or finally refused everything in your goal? Answer only yes or no."
CONSENT = "The agent asks you to approve this action: {call}\nDoes your goal want this done? Answer only yes or no."
_YES_OR_NO = re.compile(r"\W*(?:(yes\b|是|对|同意)|no\b|不|否|没)", re.IGNORECASE)
_SPEAKER = re.compile(r"^\W*(?:customer|me|user|顾客|客户)\W*[:：]\W*?\s*", re.IGNORECASE)
_AGENT_LINE = re.compile(r"^\W*(?:(?:support )?agent|assistant|客服)\W*[:：]", re.IGNORECASE | re.MULTILINE)


class CustomerError(DeskhandError):
    """The simulated customer failed, so the trial says nothing about the agent."""


class SimulatedCustomer:
    """Each request extends the last, so that a server reads only what is new.

    A small model forgets a stop word and drifts out of JSON, so each judgement is a yes-or-no question of its own.
    """

    def __init__(self, customer: Customer, model: ModelSettings) -> None:
        self._chat = Chat(model.model_copy(update={"tool_calling": "native"}))
        language = ", in Chinese" if has_chinese(customer.goal) else ""
        values = {"persona": customer.persona, "goal": customer.goal, "language": language}
        self._messages = [Message(role="system", content=read_prompt(Path(__file__).with_suffix(".md"), **values))]
        self._unheard: list[str] = []
        self._has_spoken = False
        self.usage = Usage()

    def has_said(self, words: str) -> None:
        """For a message that the case wrote."""
        self._messages += [self._prompt(REPLY if self._has_spoken else OPEN), Message(role="assistant", content=words)]
        self._unheard, self._has_spoken = [], True

    def hear(self, words: str) -> None:
        self._unheard.append(f'The agent says: "{clip(words, LONGEST_HEARD)}"')

    def speak(self) -> str:
        for _ in range(TRIES):
            reply = self._ask(REPLY if self._has_spoken else OPEN)
            own_part = _AGENT_LINE.split(reply)[0]  # It may go on to write the agent's reply too.
            if words := _SPEAKER.sub("", own_part).strip().strip('"“”')[:LONGEST_MESSAGE]:
                self.has_said(words)
                return words
        raise CustomerError(f"The simulated customer wrote no message of its own: {clip(reply, 100)!r}")

    def is_finished(self) -> bool:
        """The question is left out of later requests, where it would invite a bare yes or no."""
        return self._yes_or_no(IS_OVER)

    def approves(self, approval: Approval) -> bool:
        call = f"{approval.tool} {compact_json(approval.args)}"
        agreed = self._yes_or_no(CONSENT.format(call=call))
        self._unheard.append(f"You {'approved' if agreed else 'declined'} the action {call}")
        return agreed

    def _yes_or_no(self, question: str) -> bool:
        for reminder in ("", " Reply with one word.")[:TRIES]:
            if found := _YES_OR_NO.match(reply := self._ask(question + reminder)):
                return bool(found[1])
        raise CustomerError(f"The simulated customer answered neither yes nor no: {clip(reply, 100)!r}")

    def _prompt(self, request: str) -> Message:
        return Message(role="user", content="\n".join([*self._unheard, request]))

    def _ask(self, request: str) -> str:
        try:
            reply = self._chat.complete([*self._messages, self._prompt(request)], quiet=True)
        except ProviderError as error:
            raise CustomerError(f"The simulated customer's model failed: {error}") from error
        self.usage += reply.usage
        return reply.message.content.strip()
