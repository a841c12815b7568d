import pytest

from state.atomic_write import atomic_write


def test_the_file_changes_only_at_the_end_and_is_private(tmp_path):
    (path := tmp_path / "token").write_bytes(b"old")
    with atomic_write(path) as file:
        file.write(b"new")
        file.flush()
        assert path.read_bytes() == b"old"
    assert (path.read_bytes(), path.stat().st_mode & 0o777) == (b"new", 0o600)
    assert list(tmp_path.iterdir()) == [path]


def test_a_failure_leaves_the_old_file_and_no_draft(tmp_path):
    (path := tmp_path / "token").write_bytes(b"old")
    with pytest.raises(OSError, match="full"), atomic_write(path) as file:
        file.write(b"ne")
        raise OSError("full")
    assert {each: each.read_bytes() for each in tmp_path.iterdir()} == {path: b"old"}
