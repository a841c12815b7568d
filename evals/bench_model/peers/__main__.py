"""Serves one peer to the runner until standard input closes."""

import json
import sys
from importlib import import_module
from importlib.metadata import version

from evals.bench_model.peers.task import Task

if __name__ == "__main__":
    peer = import_module(f"{__package__}.{sys.argv[1]}")
    print(json.dumps(version(peer.PACKAGE)), flush=True)
    while line := sys.stdin.readline():
        if isinstance(given := json.loads(line), dict):
            conversation = peer.Peer(Task(**given))
        else:
            print(json.dumps(conversation.send(given)), flush=True)
