"""Starts one instance: Aegra, behind Deskhand's guard."""

import os
from importlib import import_module
from importlib.util import find_spec
from pathlib import Path
from urllib.parse import urlsplit

from deskhand.server.launch import enter_server_folder, listen
from state.config.secrets import redact
from state.config.service_urls import DATABASE, EXAMPLES, REDIS
from state.config.settings import Settings
from state.errors import DeskhandError, UsageError
from state.i18n import msg

# Aegra's own settings. The environment wins over these.
_DEFAULTS = {
    "LOG_LEVEL": "WARNING",
    "ENV_MODE": "PRODUCTION",
    "WORKER_COUNT": "1",
    "N_JOBS_PER_WORKER": "10",
    "SQLALCHEMY_POOL_SIZE": "5",
    "SQLALCHEMY_MAX_OVERFLOW": "5",
    "LANGGRAPH_MIN_POOL_SIZE": "1",
    "LANGGRAPH_MAX_POOL_SIZE": "2",
}
_FIXED = {
    "AEGRA_CONFIG": str(Path(__file__).with_name("aegra.json")),
    "REDIS_BROKER_ENABLED": "true",
    "CRON_ENABLED": "false",
}


def run_instance(settings: Settings, host: str, port: int) -> None:
    """Call it before LangGraph is imported."""
    database, redis = settings.service_urls.database, settings.service_urls.redis
    if not database or not redis:
        missing = REDIS if database else DATABASE
        raise UsageError(
            msg(
                "Instances share PostgreSQL and Redis. Set {variable}={example}",
                variable=missing,
                example=EXAMPLES[missing],
            )
        )
    if not find_spec("aegra_api"):
        raise UsageError(msg("This needs Aegra. Install Deskhand with its `cluster` extra, on Python 3.12 or later."))
    _check_redis(redis)
    listener = listen(port, host)
    enter_server_folder(settings)
    os.environ["LANGGRAPH_STRICT_MSGPACK"] = "true"  # Or Aegra's saver would import whatever a checkpoint names.
    _configure_aegra(database, redis)

    from deskhand.cluster.app import instance
    from deskhand.server.http_server import HttpServer

    shown = f"[{host}]" if ":" in host else host
    server = HttpServer(instance(f"http://{shown}:{port}"))
    server.run([listener])
    if not server.started:
        raise DeskhandError(msg("Aegra did not start. The lines above say why."))


def _configure_aegra(database: str, redis: str) -> None:
    """It reads the environment once. That is then put back, since a desk may have a DATABASE_URL of its own."""
    # Two clusters may share a Redis, and a worker drops a job that its own database does not know.
    prefix, own = f"deskhand:{urlsplit(database).path.strip('/')}", dict(os.environ)
    queue = {"WORKER_QUEUE_KEY": f"{prefix}:jobs", "REDIS_CHANNEL_PREFIX": f"{prefix}:run:"}
    os.environ.update(_DEFAULTS | queue | own | _FIXED, DATABASE_URL=database, REDIS_URL=redis)
    import_module("aegra_api.settings")
    os.environ.clear()
    os.environ.update(own)


def _check_redis(url: str) -> None:
    """Aegra would log the address, password and all."""
    import redis

    try:
        with redis.Redis.from_url(url, socket_connect_timeout=10, socket_timeout=10) as client:
            client.ping()
    except redis.RedisError as error:
        raise DeskhandError(
            msg("Cannot reach the server in {variable}: {cause}", variable=REDIS, cause=redact(str(error)))
        ) from None
