"""The playbook that organises an inbox."""

from state.playbooks import PlaybookSpec

SPEC = PlaybookSpec(code=f"{__name__}.playbook:Organize", desk="notes", survey_tool="organize_inbox")
