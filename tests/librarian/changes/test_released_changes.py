"""Version 0.1.0 wrote every new file and then deleted the old. What it journalled still finishes and comes undone."""

import json

import pytest

from librarian.changes.journal import Content, Edit, FileChange
from librarian.files.disk import digest_of

OLD = {"library/index.md": b"[Tea](../inbox/tea.md)", "inbox/tea.md": b"Tea.", "inbox/cup.png": b"a picture"}
OLD["inbox/twin.png"] = b"a picture that the library has"
NEW = {"library/tea.md": b"Summary. Tea.", "library/cup.png": b"a picture", "library/index.md": b"[Tea](tea.md)"}
CONTENTS = [
    Content(source=-3, head="Summary. ", encoding="utf-8"),
    Content(source=-2),
    Content(source=-4, patch=((6, 15, ""),)),
]
STEPS = [*NEW.items(), *((name, None) for name in OLD if name not in NEW)]


def as_released(vault, steps):
    """The change, with the disk and the backup as that version left them after so many steps, in either direction."""
    vault.write(OLD)
    edits = [
        Edit(
            path=str(vault.root / name),
            before=digest_of(OLD[name]) if name in OLD else None,
            after=data and digest_of(data),
            content=content,
        )
        for (name, data), content in zip(STEPS, [*CONTENTS, None, None, None], strict=True)
    ]
    change = FileChange(edits=tuple(edits))
    index = {str(vault.root / name): [len(data), 0o644, 1_600_000_000 * 10**9] for name, data in OLD.items()}
    vault.saved.mkdir()
    name = digest_of(json.dumps(json.loads(change.model_dump_json(exclude_defaults=True)), separators=",:").encode())
    (vault.saved / name).write_bytes(b"".join([json.dumps(index).encode(), b"\n", *OLD.values()]))
    for name, data in STEPS[:steps]:
        vault.write({name: data}) if data else (vault.root / name).unlink()
    return change


def files(vault):
    return {name: found[0] for name, found in vault.tree().items() if found}


@pytest.mark.parametrize("steps", range(len(STEPS) + 1))
def test_a_change_that_was_cut_off_finishes_and_comes_undone(vault, steps):
    change = as_released(vault, steps)
    assert change.recover(vault.saved)
    assert files(vault) == NEW
    change.revert(vault.saved)
    assert files(vault) == OLD


@pytest.mark.parametrize("steps", range(len(STEPS) + 1))
def test_an_undo_that_was_cut_off_finishes(vault, steps):
    as_released(vault, steps).revert(vault.saved)
    assert files(vault) == OLD


def test_its_copy_of_a_moved_file_can_be_dropped(vault):
    change = as_released(vault, len(STEPS))
    backup = change.backup(vault.saved)
    backup.keep_only(change.overwritten)
    assert backup.path.read_bytes().endswith(b"Tea.a picture that the library has")
    change.revert(vault.saved)
    assert files(vault) == OLD
