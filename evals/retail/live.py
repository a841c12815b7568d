"""The benchmark's tasks as cases for a live model and a simulated customer, judged by the shop's end state."""

from collections.abc import Iterator, Sequence
from pathlib import Path
from typing import Any

from evals.harness.case import Case, Customer, Expect, ExpectedCall
from evals.retail.conversation import DESK
from evals.retail.counter import ShopCounter, ShopTool
from evals.retail.data import Benchmark, Records, Task
from evals.retail.homes import POLICY, desk_config
from evals.retail.shop import Shop
from state.config.desks import ToolPolicy
from state.errors import UsageError
from state.i18n import msg
from tools.contract import Tool


class RetailCases:
    """Makes a case of each chosen task, and a fresh shop for each trial."""

    def __init__(self, benchmark: Benchmark, ids: Sequence[str], max_turns: int) -> None:
        self._records = benchmark.records
        self._policies = desk_config(self._records, POLICY).desks[DESK].tools
        known = {task.id: task for task in benchmark.tasks}
        if unknown := [each for each in ids if each not in known]:
            raise UsageError(
                msg("There is no task {unknown}. The tasks are: {known}.", unknown=unknown[0], known=", ".join(known))
            )
        self._tasks = {f"retail-{each}": known[each] for each in ids or known}
        self.cases = [self._case(name, task, max_turns) for name, task in self._tasks.items()]

    def shop_for(self, case: Case) -> "JudgedShop":
        return JudgedShop(self._records, self._tasks[case.name])

    def _case(self, name: str, task: Task, max_turns: int) -> Case:
        persona = " ".join(each for each in (task.knows, task.does_not_know, task.manner) if each and each.strip(". "))
        trial = Shop(self._records)
        wanted = [
            each for each in task.gold_actions if each.name in self._records.writing_tools and trial.accepts(each)
        ]
        # These only tell when the customer declines what it came for. The desk fills in a bound argument.
        writes = [
            ExpectedCall(
                tool=each.name,
                args={key: value for key, value in each.arguments.items() if key not in self._policies[each.name].bind},
            )
            for each in wanted
        ]
        return Case(
            path=Path(f"{name}.yaml"),
            origin="tau2-bench",
            desk=DESK,
            user=task.user_id,
            config=POLICY,
            settings={"desks": {DESK: {"instructions": self._records.policy}}},
            customer=Customer(goal=task.request, persona=persona, max_turns=max_turns),
            expect=Expect(tools=writes, answer=[[each] for each in task.must_say]),
        )


class JudgedShop:
    """One trial's shop."""

    def __init__(self, records: Records, task: Task) -> None:
        self._records, self._task = records, task
        self._counter = ShopCounter(records, task.user_id)
        self._tools = {each.name: ShopTool(each, lambda: self._counter) for each in records.tools}

    def tool(self, name: str, policy: ToolPolicy, built_in: Tool[Any] | None) -> Tool[Any]:
        return self._tools[name]

    def unmet(self) -> Iterator[str]:
        gold, now = Shop(self._records).after(self._task.gold_actions).changes(), self._counter.shop.changes()
        for table, name in sorted(at for at in gold | now if gold.get(at) != now.get(at)):
            kind = table.removesuffix("s")
            if (table, name) in now:
                yield msg("The {kind} {name} is not as the task's gold actions leave it.", kind=kind, name=name)
            else:
                yield msg("The {kind} {name} was not changed.", kind=kind, name=name)
