"""What filing would add so that a note is sorted as the library's own notes are."""

from pydantic import BaseModel

from state.i18n import join, msg


class Sorting(BaseModel):
    """A value for the note itself, a line in an index, or both."""

    labels: dict[str, str] = {}
    """By property name, or by the start of a line of link-tags."""
    index: str = ""
    section: str = ""
    sure: bool = False
    """It may be added unasked. A line in another note never is."""

    @property
    def reason(self) -> str:
        values = [
            msg("The library sorts by {key}: it would get {value}.", key=key.strip("*:："), value=value)
            for key, value in self.labels.items()
        ]
        return join(" ", [*values, self.index and msg("It would be listed in {index}.", index=self.index)])
