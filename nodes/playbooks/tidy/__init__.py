"""The playbook that tidies a library."""

from pathlib import Path

from state.i18n import msg
from state.playbooks import PlaybookSpec

SPEC = PlaybookSpec(
    code=f"{__name__}.playbook:Tidy",
    desk="tidy",
    survey_tool="tidy_library",
    desk_file=Path(__file__).with_name("desk.yaml"),
    desk_description=msg("Proposes merges, moves, tags and summaries for the library itself."),
    toolkit="tools.notes.tidy:tidy_tools",
)
