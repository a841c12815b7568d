"""The playbook that organises a scratch copy of the sample notes."""

from state.playbooks import PlaybookSpec

SPEC = PlaybookSpec(code=f"{__name__}.playbook:Demo", desk="notes", survey_tool="organize_inbox", scratch=True)
