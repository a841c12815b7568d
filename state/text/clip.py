"""Cuts text, and shows that it was cut."""


def fit(text: str, width: int) -> str:
    """At most `width` characters, counting the ellipsis."""
    return text if len(text) <= width else f"{text[: width - 1]}…"


def clip(text: str, kept: int) -> str:
    """The first `kept` characters, then an ellipsis if there were more."""
    return text if len(text) <= kept else f"{text[:kept]}…"
