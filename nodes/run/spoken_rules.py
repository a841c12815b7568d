"""Makes rules of what the user says about filing, before the run plans anything.

The notes tools are loaded only for a desk that files notes.
"""

from contextlib import suppress

from ledger.ledger import Ledger
from memory.facts import Facts
from memory.store import MemoryStore
from nodes.services import Services
from state.actions import ActionStatus
from state.config.schema import Config
from state.errors import DeskhandError
from state.i18n import msg
from state.report import Receipt, RuleNotice, UndoReport
from state.rules import FACT, RULE
from state.runs import Event, Run

MOST_NOTICES = 50


def follow_spoken_rules(services: Services, run: Run) -> None:
    """A dry run changes nothing, and plans as if it had."""
    ledger, config = services.ledger, services.settings.config
    if run.dry_run or run.is_scratch or not (run.library if run.job else _files_notes(config, run.desk)):
        return
    from tools.notes.rules.rule_file import RuleFile
    from tools.notes.rules.sentences import standing_sentences
    from tools.notes.rules.spoken import SpokenRules, may_make_rules

    file = RuleFile(ledger, run.library, run.inbox) if run.library and run.library.is_dir() else None
    is_allowed = may_make_rules(config, ledger, run.user)
    with suppress(DeskhandError):  # The tools report a mistake in library.yaml.
        said = []
        if run.goal_source == "user" and not ledger.events.latest(run.id, RULE, 1):  # A run may be taken up again.
            facts = Facts(MemoryStore(ledger, run.user))
            said = [facts.hear(run, sentence).id for sentence in standing_sentences(run.goal, file)]
        if file and is_allowed:
            SpokenRules(ledger, run.user, file, run).follow(said)
            return
        for memory in said:
            data = {"memory": memory, "library": "", "result": "refused" if is_allowed else "not_allowed"}
            ledger.events.add(Event(kind=RULE, name=FACT, run=run.id, user=run.user, data=data))


def undo_spoken_rules(ledger: Ledger, run: Run, report: UndoReport, is_preview: bool = False) -> None:
    """Adds the rules that it takes back to the report."""
    if not (run.library and ledger.events.latest(run.id, RULE, 1)):
        return
    from tools.notes.rules.rule_file import RuleFile
    from tools.notes.rules.spoken import SpokenRules

    spoken = SpokenRules(ledger, run.user, RuleFile(ledger, run.library, run.inbox), run)
    try:
        rules = [rule.label + ": " + rule.in_words() for rule in spoken.made_by_run()]
        if not is_preview:
            spoken.undo()
    except DeskhandError as error:
        summary = msg("Its rules stay. {error}", error=error)
        report.not_undone.append(Receipt(id=run.id, tool="rules", args={}, outcome=ActionStatus.DONE, summary=summary))
    else:
        report.rules = rules


def notices_of_run(ledger: Ledger, run: Run) -> list[RuleNotice]:
    if not (events := ledger.events.latest(run.id, RULE, MOST_NOTICES)):
        return []
    from tools.notes.rules.notices import notices_of

    return notices_of(ledger, run, events[::-1])


def _files_notes(config: Config, name: str) -> bool:
    """Itself, or through its team."""
    team = config.desks[name].team if name in config.desks else []
    return any("file_note" in config.desks[each].tools for each in (name, *team) if each in config.desks)
