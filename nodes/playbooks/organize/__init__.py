"""The playbook that organises an inbox."""
