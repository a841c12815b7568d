"""The harnesses that Deskhand is compared with. They run in an environment of their own, without Deskhand."""
