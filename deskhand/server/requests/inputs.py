"""Validates a client's input for both servers, so that a wrong request is refused before a run starts."""

from collections.abc import Collection
from itertools import dropwhile, takewhile
from typing import Any

from langchain_core.messages import BaseMessage, HumanMessage, convert_to_messages
from pydantic import ValidationError

from graphs.service import RunService
from nodes.playbooks.registry import checked_job, playbook_class
from nodes.recall import request_of
from nodes.run.files import blocks_of, check_limits
from nodes.run.start import admitted_desk, check_has_model
from nodes.services import Services
from state.config.secrets import redact
from state.errors import NotFoundError, UsageError
from state.graph import Input, State
from state.i18n import msg
from state.playbooks import playbook_spec
from state.runs import Person, Request
from state.text.validation_errors import explain, suggest
from tools.policy.desk_access import check_may_open

EXAMPLES = msg(
    "Send {job}, or {messages}.", job='{"job": "demo"}', messages='{"messages": [{"role": "user", "content": "..."}]}'
)
_STAND_IN = "do-not-render-"  # How agent-chat-ui names the result that it makes up for a call that waits.


def owner_of(service: RunService, person: Person, thread: str) -> str:
    owner = service.ledger.threads.owner(thread)
    if owner is None or not person.may_see(owner):
        raise NotFoundError(msg("There is no thread {thread} of {name}'s.", thread=thread, name=person.name))
    check_may_open(service.settings.config, service.ledger, person, thread)
    return owner


def checked_input(
    sent: object, services: Services, person: Person, thread: str, history: Collection[str | None] | None = ()
) -> tuple[dict[str, Any], Request]:
    """The input and its request. `history` has the ids of messages that a client may send back; with None, any."""
    if not isinstance(sent, dict):
        raise UsageError(msg("The input must be an object. {examples}", examples=EXAMPLES))
    for key in sent.keys() - Input.model_fields.keys():
        raise UsageError(
            msg("The input takes messages, desk and job, not {key}.", key=key) + suggest(key, Input.model_fields)
        )
    given = {key: value for key, value in sent.items() if value or (key == "job" and value == {})}
    if "messages" in given:
        given["messages"] = [_user_turn(given["messages"], history)]
    if not isinstance(given.get("job", {}), dict | str):
        raise UsageError(msg('job must be the name of a playbook, or an object such as {{"library": "..."}}.'))
    try:
        state = State.model_validate(given)
    except ValidationError as error:
        raise UsageError(msg("The input is wrong: {problems}", problems=explain(error))) from error
    if state.resume and len(given) > 1:
        raise UsageError(msg("resume carries on a run as it is. Send it without messages, desk or job."))
    request = request_of(state)
    if not state.resume:
        check_request(request, services, person, thread)
    return given, request


def check_request(request: Request, services: Services, person: Person, thread: str) -> None:
    settings = services.settings
    job = request.job and checked_job(request.job)
    desk = admitted_desk(services, person, request, thread)
    check_limits(request.files)
    if job is None and not (request.goal.strip() or request.files):
        raise UsageError(msg("There is nothing to do. {examples}", examples=EXAMPLES))
    if job is None:
        check_has_model(settings, desk)
        return
    for folder in () if playbook_spec(job.name).scratch else filter(None, (job.inbox, job.library)):
        if not folder.is_absolute() and not str(folder).startswith("~"):
            raise UsageError(
                msg("Give the whole path of {folder}: the server does not share your working folder.", folder=folder)
            )
    playbook_class(job.name).check(settings, job)


def _user_turn(sent: Any, history: Collection[str | None] | None) -> dict[str, Any]:
    """Several messages become one turn, since a run has one goal."""
    try:
        messages = convert_to_messages(sent if isinstance(sent, list) else [sent])
    except (ValueError, TypeError, KeyError, AttributeError, NotImplementedError) as error:
        raise UsageError(msg("These are not messages. {examples}", examples=EXAMPLES)) from error
    messages = _latest_question(messages) if history is None else _without_history(messages, history)
    if not messages:
        raise UsageError(msg("There is no new user turn among these messages. {examples}", examples=EXAMPLES))
    for message in messages:
        if not isinstance(message, HumanMessage):
            raise UsageError(
                msg("Only user turns are accepted, not {type} ones. The thread remembers the rest.", type=message.type)
            )
    blocks = [block for each in messages for block in blocks_of(each)]
    texts = (block.get("text") for block in blocks if block.get("type") == "text")
    text = redact("\n\n".join(each for each in texts if each and isinstance(each, str)))
    files = [block for block in blocks if block.get("type") != "text"]
    return {
        "type": "human",
        "content": [{"type": "text", "text": text}, *files] if files else text,
        "id": messages[-1].id,
    }


def _latest_question(messages: list[BaseMessage]) -> list[BaseMessage]:
    from_last = dropwhile(lambda each: each.type != "human", reversed(messages))
    return list(takewhile(lambda each: each.type == "human", from_last))[::-1]


def _without_history(messages: list[BaseMessage], history: Collection[str | None]) -> list[BaseMessage]:
    """The last message counts even if the thread has it, as when a request is sent again."""
    older = (each for each in messages[:-1] if each.id not in history and not str(each.id).startswith(_STAND_IN))
    return [*older, *messages[-1:]]
