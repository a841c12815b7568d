"""Shares the conversations out among temporary homes, and replays the homes in parallel."""

import os
from collections import Counter, defaultdict
from concurrent.futures import ProcessPoolExecutor
from contextlib import ExitStack, closing
from dataclasses import dataclass
from functools import partial
from multiprocessing import get_context
from pathlib import Path
from tempfile import TemporaryDirectory

from langsmith import tracing_context

from evals.harness.sandbox import SandboxSettings
from evals.retail.conversation import DESK, Conversation, ReplayResult
from evals.retail.counter import ShopTool
from evals.retail.data import SHOP, Records
from evals.retail.scripts import Exchange
from evals.scripted import ScriptedEndpoint
from graphs.service import RunService
from state.config.schema import Config
from state.config.settings import read_config
from state.errors import UsageError
from state.i18n import msg
from state.progress import ProgressListener, progress_listener, reporting_to

POLICY = Path(__file__).with_name("desk.yaml")
WINDOW = 1_000_000  # A script has no reply for a request to fold its turns.
WORTH_A_PROCESS = 30  # Conversations, since each process imports the stack anew.


@dataclass(frozen=True, eq=False)
class CustomerScript:
    """One customer's script, with its name."""

    name: str
    customer: str
    script: list[Exchange]


def replay_all(records: Records, policy: Path, parts: list[CustomerScript]) -> dict[CustomerScript, ReplayResult]:
    homes, replay = _homes(parts), partial(_replay_home, records, policy, desk_config(records, policy))
    replayed: dict[CustomerScript, ReplayResult] = {}
    with ExitStack() as stack:
        if (workers := min(os.cpu_count() or 1, len(parts) // WORTH_A_PROCESS)) > 1:
            pool = ProcessPoolExecutor(workers, get_context("spawn"))
            stack.callback(pool.shutdown, cancel_futures=True)
        for home, outcomes in zip(homes, (pool.map if workers > 1 else map)(replay, homes), strict=True):
            replayed.update(zip(home, outcomes, strict=True))
            progress_listener().progress(msg("Replaying"), len(replayed), len(parts))
    return replayed


def _homes(parts: list[CustomerScript]) -> list[list[CustomerScript]]:
    """A user's words and memories outlast a thread, so nobody has two conversations in one home."""
    visits: Counter[str] = Counter()
    homes = defaultdict(list)
    for part in parts:
        visits[part.customer] += 1
        homes[visits[part.customer]].append(part)
    return list(homes.values())


def desk_config(records: Records, policy: Path) -> Config:
    config = read_config(policy)
    desk = config.desks[DESK]
    if odd := sorted({each.name for each in records.tools} ^ desk.tools.keys()):
        raise UsageError(
            msg(
                "The tools in {shop} are not the retail benchmark's. They differ in: {tools}.",
                shop=SHOP,
                tools=", ".join(odd),
            )
        )
    config.desks[DESK] = desk.model_copy(update={"instructions": records.policy})
    return config


def _replay_home(records: Records, policy: Path, config: Config, parts: list[CustomerScript]) -> list[ReplayResult]:
    conversations: list[Conversation] = []
    tools = {each.name: ShopTool(each, lambda: conversations[-1].counter) for each in records.tools}
    with (
        TemporaryDirectory(prefix="deskhand-retail-") as home,
        ScriptedEndpoint() as model,
        reporting_to(ProgressListener()),
    ):
        endpoint = model.settings(context_window=WINDOW)
        settings = SandboxSettings(Path(home), policy, config, models=lambda *_: endpoint)
        model.always(lambda request: conversations[-1].reply(request))
        with closing(RunService(settings, lambda name, *_: tools[name])) as service, tracing_context(enabled=False):
            replayed = []
            for part in parts:
                conversations.append(Conversation(records, part.customer))
                replayed.append(conversations[-1].replay(service, part.script))
                model.requests.clear()
            return replayed
