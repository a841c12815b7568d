"""`deskhand init`."""

from pathlib import Path
from typing import Annotated, Any

import typer

from deskhand.cli.notes.organize import Library
from deskhand.cli.output.terminal import can_ask, print_json, say
from deskhand.cli.session import AsJson
from state.errors import UsageError


def init(
    inbox: Annotated[Path | None, typer.Option(metavar="DIR", help="The folder of new notes.")] = None,
    library: Library = None,
    provider: Annotated[
        str | None, typer.Option(help="Such as OpenAI, Anthropic, Qwen or Ollama, or one of LangChain's.")
    ] = None,
    base_url: Annotated[str | None, typer.Option(help="Any OpenAI-compatible endpoint.")] = None,
    model: Annotated[
        str | None,
        typer.Option(help="The model's name. The key is read from the provider's own variable, or OPENAI_API_KEY."),
    ] = None,
    as_json: AsJson = False,
) -> None:
    """Remember your folders, and choose and test a model if you want one."""
    from deskhand.cli.admin.choose_model import ask_for_model, given_model
    from librarian.rules import read_rules
    from nodes.playbooks.folders import check_apart
    from state.config.edit import editing_config
    from state.config.settings import Settings, find_config, find_home

    path = find_config(find_home())
    asking = can_ask() and not as_json
    with editing_config(path) as config:
        notes: dict[str, Any] = config.get("notes") or {}
        if asking and library is None:
            library = _ask_folder("Your library of notes", notes.get("library") or "~/Notes")
        if asking and inbox is None:
            inbox = _ask_folder("Your inbox of new notes", notes.get("inbox") or f"{library}/Inbox")
        given = {role: at.expanduser().resolve() for role, at in (("library", library), ("inbox", inbox)) if at}
        if len(given) == 2:
            check_apart(given["inbox"], given["library"])
        if "library" in given:
            read_rules(given["library"])
        for role, folder in given.items():
            _make_folder(role, folder)
            notes[role] = str(folder)
        config["notes"] = notes
    endpoint = None
    if provider or base_url or model:
        endpoint = given_model(find_home(), provider, base_url, model, config.get("endpoint") or {})
    elif asking:
        endpoint = ask_for_model(find_home(), config.get("endpoint") or {})
    if endpoint:
        with editing_config(path) as config:
            config["endpoint"] = endpoint
    saved = Settings.load().config.notes
    if as_json:
        print_json({"config": path, "inbox": saved.inbox, "library": saved.library})
    elif saved.inbox and saved.library:
        say(f"Saved {path}\nPut notes in {saved.inbox}, then run: deskhand organize")
    else:
        say(f"Saved {path}\nTo set your folders, run: deskhand init --inbox DIR --library DIR")


def _ask_folder(question: str, default: str) -> Path:
    return Path(typer.prompt(question, default=default, err=True).strip().strip("'\""))


def _make_folder(role: str, folder: Path) -> None:
    if folder.is_dir():
        return
    try:
        folder.mkdir(parents=True)
    except OSError as error:
        raise UsageError(f"Cannot make the {role} {folder}: {error.strerror}.") from error
    say(f"Made the folder {folder}", aside=True)
