import os
import subprocess
import sys
from pathlib import Path

CONFIG = """
[importlinter]
root_package = app
contract_types =
    no_cycles: tests.support.import_cycles.NoCycles
[importlinter:contract:cycles]
name = No import cycles
type = no_cycles
"""
MODULES = {
    "__init__": "",
    "a": "import app.b",
    "b": "def later():\n    import app.c",
    "c": "from typing import TYPE_CHECKING\nif TYPE_CHECKING:\n    import app.a",
}


def test_lint_names_a_cycle_that_runs_through_a_function_and_a_type_check(tmp_path):
    (tmp_path / ".importlinter").write_text(CONFIG)
    (tmp_path / "app").mkdir()
    for name, source in MODULES.items():
        (tmp_path / "app" / f"{name}.py").write_text(source)
    environment = os.environ | {"PYTHONPATH": str(Path(__file__).parents[1])}
    lint = [Path(sys.executable).with_name("lint-imports")]
    done = subprocess.run(lint, cwd=tmp_path, env=environment, capture_output=True, text=True)
    assert done.returncode == 1
    for link in ("app.a -> app.b (line 1)", "app.b -> app.c (line 2)", "app.c -> app.a (line 3)"):
        assert link in done.stdout
