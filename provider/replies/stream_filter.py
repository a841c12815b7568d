"""Pass on an answer's text as it arrives, holding back whatever may be reasoning or a call."""

import re
from collections.abc import Callable

from provider.replies.text_tool_calls import THINK_END, THINK_START

_DOUBTFUL = re.compile(r"```|\[\s*\{|\{|</?(?:think|thought|tool_call|function)")
_MAY_BECOME_DOUBTFUL = re.compile(r"(?:</?[a-z_]{0,9}|`{1,2}|\[\s*)\Z")
_LONGEST_TAG = len("`</thought>")


class StreamFilter:
    """Filters one streamed reply.

    Text is live up to the first doubtful mark. The rest follows once the whole reply has been read.
    """

    def __init__(self, show: Callable[[str], None]) -> None:
        self._show = show
        self._shown = ""
        self.begin(thinks_first=False)

    def begin(self, thinks_first: bool) -> None:
        """Start an attempt. A retry does not repeat what an earlier attempt showed."""
        self._thinks_first, self._thinking = thinks_first, False
        self._safe = self._held = ""

    def add(self, piece: str, reasoning_came_apart: bool) -> None:
        self._held += piece
        if not self._safe and not self._past_reasoning(reasoning_came_apart):
            return
        doubt = _DOUBTFUL.search(self._held) or _MAY_BECOME_DOUBTFUL.search(self._held)
        clear = self._held[: doubt.start() if doubt else None].rstrip()
        if clear and not "\ud800" <= clear[-1] <= "\udfff":
            self._held = self._held[len(clear) :]
            self._safe += clear.encode("utf-16", "surrogatepass").decode("utf-16", "replace")
            if not self._shown.startswith(self._safe):
                self.finish(self._safe)

    def _past_reasoning(self, came_apart: bool) -> bool:
        if THINK_START.match(self._held) or (self._thinks_first and not came_apart):
            self._thinking, self._thinks_first = True, False
        if self._thinking:
            if not (end := THINK_END.search(self._held)):
                self._held = self._held[-_LONGEST_TAG:]
                return False
            self._thinking, self._held = False, self._held[end.end() :]
        self._held = self._held.lstrip()
        return True

    def finish(self, text: str) -> None:
        """Show the rest of `text`, or all of it in a new paragraph if it departs from what was shown."""
        if text and text != self._shown:
            self._show(text[len(self._shown) :] if text.startswith(self._shown) else f"\n\n{text}")
            self._shown = text
