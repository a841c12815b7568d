"""Other programs' folders are left alone, and a user's folder that resembles one is not."""

import pytest

from librarian.filing.moves import plan_filing, plan_set_aside
from state.errors import DeskhandError

TEA = "Steep green tea for two minutes at eighty degrees.\n"
FOREIGN = {
    "Logseq": ["logseq/config.edn", "logseq/bak/pages/Tea.md", "logseq/version-files/base/Tea.md"],
    "Logseq's backups alone": ["graph/logseq/bak/Tea.md"],
    "packages": ["web/node_modules/left-pad/Tea.md"],
    "virtual environment": ["env/pyvenv.cfg", "env/lib/Tea.txt"],
    "checkout": ["app/.git/HEAD", "app/go.mod", "app/docs/Tea.md"],
    "work tree with no manifest": ["app/.git", "app/main.c", "app/README.md"],
    "download": ["app/package.json", "app/src/index.js", "app/Tea.md"],
    "zip from a Mac": ["__MACOSX/Tea.md"],
    "Scrivener": ["Novel.scriv/Files/Tea.txt"],
}
OWN = {
    "bak": ["bak/Tea.md"],
    "notes on Logseq": ["logseq/Tea.md", "logseq/config.edn"],
    "version-files": ["work/version-files/Tea.md"],
    "repository of notes": ["shared/.git/HEAD", "shared/Tea.md", "shared/Rice.md", "shared/publish.py"],
    "sample of code": ["rust/Cargo.toml", "rust/main.rs", "rust/Tea.md"],
    "notes on an app": ["Things.app/Tea.md"],
}


@pytest.mark.parametrize("names", FOREIGN.values(), ids=FOREIGN)
def test_they_hold_no_note_or_topic_in_the_library(vault, names):
    collection = vault.write({f"library/{name}": TEA for name in [*names, "pages/Rice.md"]})
    assert (collection.note_names, collection.topics) == (["pages/Rice.md"], ["pages"])
    assert collection.vault.ignores(names[-1])


@pytest.mark.parametrize("names", [*FOREIGN.values(), OWN["repository of notes"]], ids=[*FOREIGN, "any repository"])
def test_in_the_inbox_they_stay_as_one_item(vault, names):
    vault.write({f"inbox/{name}": TEA for name in names})
    [finding] = vault.survey().values()
    assert finding.kind == "skipped" and finding.reason.endswith("not notes.")
    with pytest.raises(DeskhandError, match="not notes"):
        plan_filing(vault.collection(), f"inbox:{names[-1]}", "pages", None, [])


@pytest.mark.parametrize("names", OWN.values(), ids=OWN)
def test_a_topic_that_resembles_one_is_a_topic(vault, names):
    collection = vault.write({f"library/{name}": TEA for name in names})
    notes = sorted(name for name in names if name.endswith(".md"))
    assert collection.note_names == notes
    assert notes[0].rpartition("/")[0] in collection.topics


def test_the_library_and_the_inbox_may_be_repositories(vault):
    files = [f"{root}{name}" for root in ("", "library/", "inbox/") for name in (".git/HEAD", "package.json")]
    collection = vault.write(dict.fromkeys([*files, "library/pages/Tea.md", "inbox/Tea.md"], TEA))
    assert collection.topics == ["pages"]
    assert vault.survey()["inbox:Tea.md"].kind == "copy"


def test_a_backup_keeps_no_note_takes_none_and_is_not_rewritten(vault):
    backup = "logseq/bak/Tea.md"
    collection = vault.write({f"library/{backup}": f"{TEA}[x](../../../inbox/Tea.md)", "inbox/Tea.md": TEA})
    assert vault.survey()["inbox:Tea.md"].kind == "new"
    assert "logseq" not in plan_filing(collection, "inbox:Tea.md", "pages", None, []).preview
    with pytest.raises(DeskhandError, match="Logseq's backups"):
        plan_set_aside(collection, "inbox:Tea.md", backup)
    with pytest.raises(DeskhandError, match="Logseq's backups"):
        plan_filing(collection, "inbox:Tea.md", "logseq/bak/new", None, [])
