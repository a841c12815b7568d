"""Puts any number of notices into one short message."""

from collections.abc import Sequence
from dataclasses import dataclass

from ledger.ledger import Ledger
from ledger.tables.outbox import Kind
from state.actions import RAN, Action, ActionStatus, Arguments
from state.config.channels import Address
from state.config.secrets import redact
from state.config.settings import Settings
from state.i18n import localized, msg
from state.runs import Run, RunStatus
from state.status_names import status_name
from state.text.clip import fit
from tools.execution.result_filter import as_text

MOST_BYTES = 1700  # WeCom takes 2,048 with the title and the link.
LONGEST_PART = 200
LONGEST_ANSWER = 400
# Slack and Feishu read <…> as a mention or a link, chat bots read @, and Markdown reads [text](url).
_INERT = str.maketrans("<>@[]", "＜＞＠［］")


@dataclass(frozen=True)
class NoticeDetails:
    """A notice with the run and action that it is about."""

    kind: Kind
    run: Run
    action: Action | None


class MessageWriter:
    """Writes a notification's title and body in the configured language."""

    def __init__(self, settings: Settings, ledger: Ledger, console: str | None) -> None:
        self._config = settings.config
        self._ledger = ledger
        self._console = self._config.public_url or console

    def title(self, details: Sequence[NoticeDetails]) -> str:
        """Nobody's text goes in it, since it becomes a header."""
        kinds = [each.kind for each in details]
        return "Deskhand: " + ", ".join(self._say(_counted(kind, kinds.count(kind))) for kind in dict.fromkeys(kinds))

    def body(self, address: Address, details: Sequence[NoticeDetails]) -> str:
        entries: list[str] = []
        for each in details:
            entry = self._entry(each, for_staff=address.audience == "role")
            if len("\n\n".join([*entries, entry]).encode()) > MOST_BYTES:
                entries += [] if entries else [entry.encode()[:MOST_BYTES].decode(errors="ignore") + "…"]
                break
            entries.append(entry)
        left_out = len(details) - len(entries)
        more = self._say(msg("And {count} more.", count=left_out)) if left_out else ""
        return "\n\n".join(filter(None, [*entries, more, self._link(address, details)]))

    def _entry(self, details: NoticeDetails, for_staff: bool) -> str:
        run, action = details.run, details.action
        if action is None:
            return self._outcome(run)
        lines = [self._say(msg("Nobody acted in time, so this was not done:"))] if details.kind == "expired" else []
        lines.append(f"{_line(run.user)}: {action.call.tool}" if for_staff else action.call.tool)
        if not self._may_be_private(action):
            lines[-1] += "" if action.internal else f" {_line(as_text(_worth_showing(action)))}"
            lines += [_line(self._say(action.why))] if details.kind == "waiting" else []
            lines += [_line(self._say(action.staff_note).partition("\n")[0])] if for_staff else []
        return "\n".join(filter(None, lines))

    def _outcome(self, run: Run) -> str:
        """A failure's text names the company's systems, and so is left out."""
        answer = msg("The request could not be finished.") if run.ending == RunStatus.FAILED else run.answer
        writes = [each for each in self._ledger.actions.of_family(run, *RAN) if each.writes and not each.internal]
        lines = [_line(self._say(answer), LONGEST_ANSWER), *map(self._receipt, writes)]
        return "\n".join(filter(None, lines)) or self._say(_counted("outcome", 1))

    def _receipt(self, action: Action) -> str:
        result = action.result if action.status == ActionStatus.DONE and not self._may_be_private(action) else None
        summary = f": {_line(self._say(result.summary))}" if result else ""
        return f"{action.call.tool} {self._say(status_name(action.status))}{summary}"

    def _may_be_private(self, action: Action) -> bool:
        return bool(self._config.notes.private and (action.scope or self._ledger.runs.get(action.run).job))

    def _link(self, address: Address, details: Sequence[NoticeDetails]) -> str:
        if address.audience == "user" and not self._ledger.people.is_registered(address.name):
            return ""  # A backend's customer cannot open the console.
        waiting = [each.action.id for each in details if each.action and each.kind == "waiting"]
        if self._console is None:
            return self._say(msg("See them with: deskhand approvals")) if waiting else ""
        if waiting or address.audience == "role":
            return f"{self._console}/#/approvals" + (f"/{waiting[0]}" if len(waiting) == 1 else "")
        return f"{self._console}/#/runs/{details[-1].run.top_run or details[-1].run.id}"

    def _say(self, text: str) -> str:
        return str(localized(text, self._config.notify.language))


def _counted(kind: Kind, count: int) -> str:
    if kind == "waiting":
        return msg("{count} waiting", count=count)
    return msg("{count} expired", count=count) if kind == "expired" else msg("{count} finished", count=count)


def _line(text: str, longest: int = LONGEST_PART) -> str:
    line = "".join(filter(str.isprintable, " ".join(redact(text).split()))).translate(_INERT)
    return fit(line, longest)


def _worth_showing(action: Action) -> Arguments:
    """A guess would read as advice, so only the note that it is about is named."""
    args = action.call.args
    return args if action.likely or "note" not in args else {"note": args["note"]}
