"""An undo that leaves something in place says so first, and fails."""

from typer.testing import CliRunner

from deskhand.cli import app
from tests.support.notes import INBOX


def test_a_partial_undo_says_so_first_and_exits_1(desk):
    desk.drop(INBOX)
    report = desk.organize()
    edited = next(each for each in report.items if each.action == "filed")
    (desk.library / edited.path).write_text("Rewritten since.")

    shown = CliRunner().invoke(app, ["undo", report.run])

    assert shown.exit_code == 1
    assert "is partial" in shown.stdout.splitlines()[0]
    assert shown.stdout.index(edited.id) < shown.stdout.index("Took back 2")
    assert '"partial":true' in CliRunner().invoke(app, ["undo", report.run, "--json"]).stdout
