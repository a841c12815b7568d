"""The playbook that tidies a library."""
