"""Planners in plain code, for jobs whose steps are known. Each is a folder, and follows `playbook.py`."""

# The registry. A job that names no playbook gets the first.
PLAYBOOKS = (
    "organize",
    "tidy",
    "demo",
)
