"""A model that plays a customer with a persona and a goal that the agent is not shown."""

import re
from pathlib import Path

from evals.harness.case import Customer
from provider.chat import Chat
from provider.errors import ContextOverflow, ProviderError
from provider.messages import Message
from provider.replies.parse_reply import NO_REPLY
from state.errors import DeskhandError
from state.i18n import msg
from state.model import ModelSettings, Usage
from state.report import Approval
from state.text.chinese import has_chinese
from state.text.clip import clip
from state.text.prompts import read_prompt
from tools.execution.result_filter import as_text

TRIES = 2
LONGEST_HEARD = 1200
TOKENS_FOR_A_MESSAGE = 200
TOKENS_FOR_A_WORD = 8
OPEN = "Write your first message to the agent: say what you want."
REPLY = "Write your next message to the agent."
IS_OVER = (
    "Is the agent asking you for something, or is the work still to be done? Or is your request settled? "
    "Reply with one word: open or settled."
)
CONSENT = "The agent is about to do this: {call}\nDoes that match your goal? Reply with one word: yes or no."
# The first group is the affirmative.
_YES_OR_NO = re.compile(r"\W*(?:(yes\b|是|对(?!不)|同意)|no\b|不|否|没)", re.IGNORECASE)
_SETTLED_OR_OPEN = re.compile(r"\W*(?:(settled|已)|open|未|没)", re.IGNORECASE)
_SPEAKER = re.compile(r"^\W*(?:customer|me|user|顾客|客户)\W*[:：]\W*?\s*", re.IGNORECASE)
_AGENT_LINE = re.compile(r"^\W*(?:(?:support )?agent|assistant|客服)\W*[:：]", re.IGNORECASE | re.MULTILINE)


class CustomerError(DeskhandError):
    """The simulated customer failed, so the trial says nothing about the agent."""


class CustomerOutageError(CustomerError):
    """Its endpoint failed, which a later try need not meet."""


class SimulatedCustomer:
    """Each request extends the last, so that a server reads only what is new.

    A small model forgets a stop word and drifts out of JSON, so each judgement is a one-word question of its own.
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
            reply = self._ask(self._prompt(REPLY if self._has_spoken else OPEN), TOKENS_FOR_A_MESSAGE)
            own_part = _AGENT_LINE.split(reply)[0]  # It may go on to write the agent's reply too.
            if words := _SPEAKER.sub("", own_part).strip().strip('"“”'):
                self.has_said(words)
                return words
        raise CustomerError(
            msg("The simulated customer wrote no message of its own: {reply}", reply=repr(clip(reply, 100)))
        )

    def is_finished(self) -> bool:
        return self._choice(self._prompt(IS_OVER), _SETTLED_OR_OPEN)

    def approves(self, approval: Approval) -> bool:
        """It is not reminded of its last decision, which a small model would repeat."""
        details = ", ".join(f"{name.replace('_', ' ')}: {as_text(value)}" for name, value in approval.args.items())
        call = f"{approval.tool.replace('_', ' ')} ({details})"
        heard = [each for each in self._unheard if not each.startswith("You ")]
        agreed = self._choice(Message(role="user", content="\n".join([*heard, CONSENT.format(call=call)])), _YES_OR_NO)
        self._unheard.append(f"You {'approved' if agreed else 'declined'} this: {call}")
        return agreed

    def _choice(self, question: Message, answers: re.Pattern[str]) -> bool:
        """The question is left out of later requests, where it would invite a one-word message."""
        for _ in range(TRIES):
            if found := answers.match(reply := self._ask(question, TOKENS_FOR_A_WORD)):
                return bool(found[1])
            question = Message(role="user", content=f"{question.content} Write nothing else.")
        raise CustomerError(
            msg("The simulated customer gave neither of the answers that it was asked for: {reply}", reply=repr(reply))
        )

    def _prompt(self, request: str) -> Message:
        return Message(role="user", content="\n".join([*self._unheard, request]))

    def _ask(self, request: Message, max_tokens: int) -> str:
        try:
            reply = self._chat.complete([*self._messages, request], quiet=True, max_tokens=max_tokens)
        except ProviderError as error:
            kind = CustomerError if isinstance(error, ContextOverflow) else CustomerOutageError
            raise kind(msg("The simulated customer's model failed: {error}", error=error)) from error
        self.usage += reply.usage
        return reply.message.content.removeprefix(NO_REPLY).strip()
