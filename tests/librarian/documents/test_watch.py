import json
import os
import signal
import sys
from itertools import count

import pytest

from deskhand.cli.notes.watch import Printing
from deskhand.cli.session import Session
from deskhand.services.inbox_watcher import RETRY_SECONDS, InboxWatcher
from librarian.files.stable_files import ATTACHMENT_QUIET_SECONDS, QUIET_SECONDS, StableFiles
from state.runs import Job
from tests.support.desk import THE_OWNER, write_files
from tests.support.documents import enex, evernote
from tests.support.notes import NEW_GIT, NEW_SOUP, UNSURE
from tests.support.notion import EXPORT, zipped


def watcher_of(desk, quiet_seconds=None):
    session, job = Session(as_json=True), Job(inbox=desk.inbox, library=desk.library)
    return InboxWatcher(session.service, session.person, job, Printing(session), quiet_seconds)


@pytest.fixture
def reports(desk, capsys):
    """Waits until the files are stable, and gives what the watch printed."""
    inbox_watcher = watcher_of(desk, 0)
    clock = count(0, RETRY_SECONDS)

    def wait_until_stable(ticks=2):
        for _ in range(ticks):
            inbox_watcher.step(next(clock))
        return [json.loads(line) for line in capsys.readouterr().out.splitlines()]

    return wait_until_stable


def actions(reports):
    return [{each["source"]: each["action"] for each in report["items"]} for report in reports]


def test_a_file_is_ready_once_it_is_whole_and_quiet(desk):
    files = StableFiles(desk.inbox)
    desk.drop({"a.md": "a", "b.pdf.crdownload": "b", "c.pdf": "c", "c.pdf.part": "c", "d.md": "", "~$e.docx": "e"})
    assert not files.ready(0)
    desk.drop({"a.md": "ab"})
    assert not files.ready(QUIET_SECONDS)
    assert list(files.ready(2 * QUIET_SECONDS)) == [desk.inbox / "a.md"]


def test_a_note_waits_out_the_pauses_of_a_video_that_is_closed_between_its_parts(desk):
    files = StableFiles(desk.inbox)
    desk.drop({"talk.md": "![](%E8%8C%B6%201.mp4)", "other.md": "Tea."})
    for part in range(5):
        desk.drop({"茶 1.mp4": b"1" * 100_000 * (part + 1)})
        files.ready(part * 10)
        assert list(files.ready(part * 10 + 9)) == [desk.inbox / "other.md"]
    assert len(files.ready(40 + ATTACHMENT_QUIET_SECONDS)) == 3


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells whether a file has a writer.")
def test_a_stalled_writer_is_waited_for_while_others_go_ahead(desk, reports):
    with (desk.inbox / "slow.md").open("w") as slow:
        print(NEW_SOUP[:60], end="", file=slow, flush=True)
        desk.drop({"[1] pick.md": NEW_GIT})
        assert actions(reports(4)) == [{"[1] pick.md": "filed"}]
        slow.write(NEW_SOUP[60:])
    assert actions(reports()) == [{"slow.md": "filed"}]
    assert (desk.library / "cooking/slow.md").read_text().endswith(NEW_SOUP)


@pytest.mark.skipif(sys.platform != "linux", reason="Only Linux tells whether a file has a writer.")
def test_a_note_waits_for_its_video_and_then_takes_all_of_it(desk, reports):
    with (desk.inbox / "talk.mp4").open("wb", buffering=0) as video:
        video.write(b"1" * 100_000)
        desk.drop({"pick.md": f"{NEW_GIT}\n![](talk.mp4)\n"})
        assert actions(reports(16)) == [{"pick.md": "skipped"}] * 4  # Ever more rarely.
        video.write(b"2" * 400_000)
    assert actions(reports()) == [{"pick.md": "filed", "talk.mp4": "filed"}]
    assert (desk.library / "git/talk.mp4").stat().st_size == 500_000
    assert reports(4) == []


def test_it_carries_on_past_what_waits_or_is_broken_and_makes_no_empty_run(desk, reports, parsed):
    assert reports() == []
    desk.drop({"ferns.md": UNSURE, "bad.pdf": "no", "a.enex": enex(evernote("Kites", "Fly them."))})
    assert actions(reports(6)) == [
        {"ferns.md": "unsure", "bad.pdf": "skipped", "a.enex": "filed", "Kites.md": "unsure"}
    ]
    desk.drop({"pick.md": NEW_GIT})
    [report] = reports()
    assert actions([report]) == [{"pick.md": "filed"}]
    desk.service.undo(THE_OWNER, report["run"])
    assert reports(4) == []
    assert (len(desk.service.runs(THE_OWNER)), len(desk.waiting())) == (2, 2)


def test_a_run_that_fails_is_reported_and_tried_again(desk, reports):
    away = desk.library.rename(desk.root / "away")
    desk.drop({"pick.md": NEW_GIT})
    assert "Cannot use" in reports()[0]["error"]
    away.rename(desk.library)
    assert actions(reports()) == [{"pick.md": "filed"}]


@pytest.mark.slow
@pytest.mark.parametrize("stop", [signal.SIGTERM, signal.SIGINT])
def test_the_command_prints_a_line_for_each_run_and_ends_cleanly(desk, stop):
    arguments = ["organize", desk.inbox, "--library", desk.library, "--watch", "--quiet-seconds", "0", "--json"]
    with desk.start(*arguments, env=os.environ | {"PYTHONUNBUFFERED": ""}) as process:
        try:
            assert "Watching" in process.stderr.readline()
            desk.drop({"pick.md": NEW_GIT})
            assert actions([json.loads(process.stdout.readline())]) == [{"pick.md": "filed"}]
            process.send_signal(stop)
            assert process.communicate(timeout=60) == ("", "Stopped watching.\n")
            assert process.returncode == 0
        finally:
            process.kill()


def test_a_note_that_was_just_saved_waits_out_the_quiet_time_with_no_further_event(desk, capsys):
    watcher = watcher_of(desk)
    desk.drop({"Untitled.md": NEW_GIT[:40], "old.md": NEW_SOUP})
    os.utime(desk.inbox / "old.md", (1e9, 1e9))
    for now in (0, 8, 200):
        watcher.step(now)
    desk.drop({"Untitled.md": NEW_GIT})
    for now in (201, 500):
        watcher.step(now)
    printed = capsys.readouterr()
    assert actions(map(json.loads, printed.out.splitlines())) == [{"old.md": "filed"}]
    assert printed.err.count("Untitled.md was just saved") == 1
    watcher.step(501)
    assert actions([json.loads(capsys.readouterr().out)]) == [{"Untitled.md": "filed"}]


def test_a_new_rule_takes_up_the_note_that_waits(desk, reports):
    desk.drop({"ferns.md": UNSURE})
    assert actions(reports()) == [{"ferns.md": "unsure"}]
    write_files(desk.library, {".deskhand/library.yaml": "rules: [{when: {text: fern}, folder: garden}]"})
    assert actions(reports()) == [{"ferns.md": "filed"}]
    assert not desk.waiting()


def test_a_subfolder_is_asked_about_once_and_again_when_it_grows(desk, reports):
    desk.drop({"export.zip": zipped(EXPORT), "Trip/Trip.md": UNSURE, "Trip/food.md": NEW_SOUP})
    assert len(reports(5)) == 1
    desk.drop({"Trip/git.md": NEW_GIT})
    assert actions(reports()) == [dict.fromkeys(["Trip/Trip.md", "Trip/food.md", "Trip/git.md"], "unsure")]
    assert len(desk.waiting()) == 2
