"""Shows a chat's replies and calls as they happen."""

from collections.abc import Iterator
from contextlib import contextmanager

from deskhand.cli.output.reports import show_ending, show_receipt
from deskhand.cli.output.terminal import say, shown
from state.i18n import msg
from state.progress import ProgressListener, reporting_to
from state.report import Receipt, Report


class ChatStream(ProgressListener):
    """Prints a run's text and calls as they arrive."""

    def __init__(self) -> None:
        self.on_text = self._write
        self._reply = ""
        self._line_is_open = False

    @contextmanager
    def listening(self) -> Iterator[None]:
        try:
            with reporting_to(self):
                yield
        finally:
            self._end_line()

    def called(self, receipt: Receipt) -> None:
        self._end_line()
        self._reply = ""
        show_receipt(receipt, aside=True)

    def retract(self) -> None:
        if self._reply:
            self._end_line()
            say(msg("(That reply did not hold, so the model is asked again.)"), "yellow", aside=True)
        self._reply = ""

    def finish(self, report: Report) -> None:
        """Print what was not streamed: an answer written by code, or a warning added to the model's."""
        if rest := shown(report.answer).strip().removeprefix(self._reply.strip()).strip():
            say(rest, "red" if report.status == "failed" else "yellow" if self._reply else "")
        self._reply = ""
        if report.status != "done" or report.previews:
            show_ending(report)

    def _write(self, piece: str) -> None:
        self._reply = self._reply + piece if self._line_is_open else piece
        self._line_is_open = True
        say(piece, end="")

    def _end_line(self) -> None:
        if self._line_is_open:
            say()
        self._line_is_open = False
