"""Takes a case's steps with a live model, which may propose things in another order, and ask in another way."""

from collections.abc import Callable, Sequence
from itertools import takewhile

from evals.harness.case import Step
from evals.harness.steps import Steps
from evals.live.free_text import FreeText
from evals.live.writes import has_arguments
from state.actions import Action
from tools.builtin.ask_user import AskUser

Numbered = tuple[int, Step]


class LiveSteps(Steps):
    """Decisions that follow one another are taken in the order in which their calls come to wait."""

    def take_all(self, take: Callable[[int, Step], bool]) -> None:
        left = list(enumerate(self.case.steps, 1))
        while left and not self.endpoint_failure:
            number, step = self._next(left)
            left = [each for each in left if each[0] != number]
            adapted = self._adapted(step, [later for _, later in left])
            if adapted and not take(number, adapted):
                break
        self.wake()

    def fitting(self, step: Step, waiting: Sequence[Action]) -> Action | None:
        schema = self.case.tools[step.decides].parameters if step.decides in self.case.tools else {}
        args = FreeText(self.case.said).masked(self.thread.filled(step.args), schema, writes=True)
        alike = (each for each in waiting if each.call.tool == step.decides and has_arguments(args, each))
        return super().fitting(step, waiting) or next(alike, None)

    def _next(self, left: list[Numbered]) -> Numbered:
        decisions = list(takewhile(lambda each: each[1].decides, left))
        if not (ready := self._ready(decisions)):
            self.wake()  # The calls whose decisions were held together may have come in separate turns.
            ready = self._ready(decisions)
        return ready or left[0]

    def _ready(self, decisions: list[Numbered]) -> Numbered | None:
        waiting = self.service.ledger.actions.waiting()
        return next((each for each in decisions if self.fitting(each[1], waiting)), None)

    def _adapted(self, step: Step, later: list[Step]) -> Step | None:
        """A model may ask with ask_user, in its answer, or not at all."""
        is_asking = any(each.call.tool == AskUser.name for each in self.service.ledger.actions.waiting())
        if step.decides == AskUser.name and not is_asking:
            asked_in_words = self.report and not self.report.approvals and {"?", "？"} & set(self.report.answer)
            words = step.message or ("Yes." if step.approve else "No.")
            return step.model_copy(update={"say": words, "approve": None, "reject": None}) if asked_in_words else None
        if step.say and is_asking and all(each.decides != AskUser.name for each in later):
            return step.model_copy(update={"say": None, "approve": AskUser.name, "message": step.say})
        return step
