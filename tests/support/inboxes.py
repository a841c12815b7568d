"""A real SMTP server and a real webhook on loopback, which keep what they get."""

import asyncio
import json
import socket
import threading
import time
from contextlib import ExitStack, contextmanager, suppress
from email import message_from_bytes, policy
from http.server import BaseHTTPRequestHandler, ThreadingHTTPServer
from types import SimpleNamespace

from tests.support.server import free_port

SECRET = "hook-s3cret-0123456789"


@contextmanager
def silent_port(full=False):
    """A port that never answers. With its backlog `full`, connecting times out as it does behind a firewall."""
    with socket.create_server(("127.0.0.1", 0), backlog=0 if full else 16) as listener, ExitStack() as fillers:
        for _ in range(3 if full else 0):
            filler = fillers.enter_context(socket.socket())
            filler.setblocking(False)
            filler.connect_ex(listener.getsockname())
        yield listener.getsockname()[1]


@contextmanager
def mail_server():
    from aiosmtpd.controller import Controller

    inbox = SimpleNamespace(got=[], delay=0)

    class Handler:
        async def handle_DATA(self, server, session, envelope):
            inbox.got.append((envelope.rcpt_tos, message_from_bytes(envelope.content, policy=policy.default)))
            await asyncio.sleep(inbox.delay)
            return "250 OK"

    controller = Controller(Handler(), hostname="127.0.0.1", port=free_port(), server_hostname="localhost")
    inbox.url = f"mailto://127.0.0.1:{controller.port}?from=desk@shop.test&to=supervisors@shop.test"
    controller.start()
    try:
        yield inbox
    finally:
        controller.stop()


@contextmanager
def webhook(port=0):
    hook = SimpleNamespace(got=[], status=200, delay=0)

    class Handler(BaseHTTPRequestHandler):
        def do_POST(self):
            hook.got.append(json.loads(self.rfile.read(int(self.headers["Content-Length"]))))
            time.sleep(hook.delay)
            with suppress(ConnectionError):
                self.send_response(hook.status)
                self.end_headers()

        def log_message(self, *_):
            pass

    with ThreadingHTTPServer(("127.0.0.1", port), Handler) as server:
        threading.Thread(target=server.serve_forever, args=(0.02,), daemon=True).start()
        hook.url = f"json://127.0.0.1:{server.server_port}/{SECRET}"
        try:
            yield hook
        finally:
            server.shutdown()
