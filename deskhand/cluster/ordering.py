"""Makes Aegra run a thread's jobs one at a time. Otherwise each would take a worker and wait for the lock."""

from typing import Any

from aegra_api.core.orm import Run as Job
from aegra_api.core.orm import get_session_maker
from aegra_api.core.redis_manager import redis_manager
from aegra_api.services.executor import executor
from aegra_api.settings import settings
from sqlalchemy import select


def run_each_thread_in_order() -> None:
    """A job that is not its thread's oldest stays pending, and is queued again when the one before it ends."""
    execute = executor._execute_with_lease

    async def execute_if_first(job: str, worker: str) -> None:
        try:
            if (first := await _first_on_its_thread(job)) and first.run_id == job:
                await execute(job, worker)
        finally:  # After a crash, Aegra's reaper does this.
            if (first := await _first_on_its_thread(job)) and first.run_id != job and first.status == "pending":
                await redis_manager.get_client().rpush(settings.worker.WORKER_QUEUE_KEY, first.run_id)

    executor._execute_with_lease = execute_if_first


async def _first_on_its_thread(job: str) -> Any:
    """The oldest job that has not ended."""
    thread = select(Job.thread_id).where(Job.run_id == job).correlate(None).scalar_subquery()
    unfinished = select(Job.run_id, Job.status).where(Job.thread_id == thread, Job.status.in_(("pending", "running")))
    async with get_session_maker()() as session:
        return (await session.execute(unfinished.order_by(Job.created_at, Job.run_id).limit(1))).first()
