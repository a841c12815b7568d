from rich.cells import cell_len

from deskhand.cli.output.terminal import MOST_WRAPPED_ROWS, plain, print_table


def test_a_long_table_keeps_every_cell_aligned_and_as_text(capsys):
    rows = [(f"id-{number}", "note", None) for number in range(MOST_WRAPPED_ROWS)]
    rows.append(("last", plain("笔记 [red]\x1b[2J\nsecond", "green"), "word " * 100))

    print_table(["Id", "About", "Why"], rows)

    heading, *ordinary, last, second = capsys.readouterr().out.splitlines()
    assert [line.split() for line in ordinary] == [[name, "note"] for name, _, _ in rows[:-1]]
    assert "笔记 [red]\ufffd[2J" in last and last.count("word") == 100
    assert (cell_len(last.partition("word")[0]), second.index("second")) == (
        heading.index("Why"),
        heading.index("About"),
    )
