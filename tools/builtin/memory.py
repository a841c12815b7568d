"""The model's tools for memory. They reach the run's own user only, and none writes to the profile."""

from functools import cached_property
from typing import Any, TypeVar

from pydantic import Field

from memory.store import MemoryStore
from state.actions import Result
from state.errors import DeskhandError
from state.i18n import msg
from state.report import moment
from tools.contract import Args, Attempt, Context, Prepared, Tool, TypedTool

MOST_FOUND = 8
LONGEST_SHOWN = 600
A = TypeVar("A", bound=Args)


class MemoryTool(TypedTool[A]):
    """Base class of the tools that use the memory of the run's user."""

    def __init__(self, context: Context) -> None:
        self._context = context
        self._store = MemoryStore(context.ledger, context.run.user)

    def _profile_is_cut(self) -> bool:
        """Whether the prompt lacks room for some of it."""
        from memory.recall import fits

        return not fits(self._store.profile(), self._context.settings.config.memory.profile_tokens)


class SearchMemoryArgs(Args):
    """The arguments of `search_memory`."""

    query: str = Field(min_length=1)


class SearchMemory(MemoryTool[SearchMemoryArgs]):
    """Searches the user's long-term memory."""

    name = "search_memory"
    description = "Search earlier conversations with the user."
    args = SearchMemoryArgs

    @cached_property
    def offered(self) -> bool:  # type: ignore[override]
        return self._store.any_outside(self._context.run.thread) or self._profile_is_cut()

    def run(self, change: Any, attempt: Attempt) -> Result:
        from memory.recall import record_use
        from memory.retriever import retriever_for

        hits = retriever_for(self._context.settings, self._store).relevant(change["query"], outside=None)[:MOST_FOUND]
        standing = record_use(self._store, self._context.run, [], hits)
        data = [
            {"id": each.id, "date": moment(each.at).date(), "text": each.text[:LONGEST_SHOWN]}
            | ({"speaker": each.speaker} if each.speaker else {})
            for each in hits
            if each.number in standing
        ]
        hint = None if data else "Nothing is remembered about this. Try other words, or ask the user."
        summary = msg("Found {names}", names=", ".join(each.id for each in hits)) if hits else msg("Found no memory")
        return Result(data=data, hint=hint, summary=summary)


class ReadProfile(MemoryTool[Args]):
    """Returns the user's profile."""

    name = "read_profile"
    description = "Read all the facts that the user has confirmed."
    args = Args

    @cached_property
    def offered(self) -> bool:  # type: ignore[override]
        return self._profile_is_cut()

    def run(self, change: Any, attempt: Attempt) -> Result:
        from memory.recall import record_use

        profile = self._store.profile()
        standing = record_use(self._store, self._context.run, profile, [])
        data = [{"id": fact.id, "text": fact.text} for fact in profile if fact.number in standing]
        return Result(
            data=data,
            hint=None if data else "The profile is empty.",
            summary=msg("Read {count} facts", count=len(data)),
        )


class ProposeFactArgs(Args):
    """The arguments of `propose_fact`."""

    quote: str = Field(min_length=2, description=msg("The user's own words."))


class ProposeFact(MemoryTool[ProposeFactArgs]):
    """Stores the user's own words as a fact."""

    name = "propose_fact"
    description = "Remember a lasting fact that the user stated."
    args = ProposeFactArgs
    idempotent = True

    def prepare(self, args: ProposeFactArgs) -> Prepared:
        from memory.facts import Facts

        statement, _ = Facts(self._store).check_quote(self._context.run, args.quote)
        return Prepared({"quote": statement.quote}, msg("Remember: {quote}", quote=statement.quote))

    def run(self, change: Any, attempt: Attempt) -> Result:
        from memory.facts import Facts

        fact = Facts(self._store).propose(self._context.run, change["quote"])
        return Result(data={"id": fact.id, "remembered": fact.text}, summary=msg("Noted {fact}", fact=fact.id))

    def undo(self, change: Any) -> None:
        for fact in self._store.where(kind="fact", mark=self._store.mark(change["quote"])):
            if any(tie.how not in ("proposed", "recalled", "profile") for tie in self._store.ties(fact)):
                raise DeskhandError(
                    msg("You stated or confirmed it yourself. Use: deskhand memory forget {fact}", fact=fact.id)
                )
            self._store.delete([fact])


def memory_tools(context: Context) -> list[Tool[Any]]:
    return [SearchMemory(context), ReadProfile(context), ProposeFact(context)]
