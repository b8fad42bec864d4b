"""Listen, and go on with the jobs that an earlier run left."""

import logging
import signal
import socket
import threading
from collections.abc import Callable
from contextlib import suppress

import uvicorn

from itogi.app.models import Models
from itogi.app.wiring import load_encoder
from itogi.domain.errors import ItogiError
from itogi.jobs.desk import open_desk
from itogi.web.app import create_app
from itogi.web.guard import Access
from itogi.workspace.space import Workspace
from itogi.workspace.tracking import link_meetings

TO_FINISH = 5

log = logging.getLogger(__name__)


def serve(models: Models, host: str, port: int, on_ready: Callable[[str], None]) -> None:
    """Until Ctrl-C or SIGTERM. Port 0 is any free one."""
    access = Access.for_address(host, models.settings)
    with _listening(host, port) as listener, open_desk(models) as desk:
        # No access log: an address may hold what someone searched for.
        config = uvicorn.Config(
            create_app(desk, access),
            log_level="warning",
            access_log=False,
            ws="none",
            timeout_graceful_shutdown=TO_FINISH,
        )
        desk.resume()
        threading.Thread(target=_warm_up, args=[desk.workspace], daemon=True).start()
        # uvicorn raises the signal again when it has stopped, and jobs are yet to be handed back.
        signal.signal(signal.SIGTERM, signal.default_int_handler)
        with suppress(KeyboardInterrupt):
            on_ready(f"http://{f'[{host}]' if ':' in host else host}:{listener.getsockname()[1]}")
            uvicorn.Server(config).run([listener])


def _listening(host: str, port: int) -> socket.socket:
    family = socket.AF_INET6 if ":" in host else socket.AF_INET
    try:
        listener = socket.create_server((host, port), family=family, backlog=512)
    except OSError as error:
        reason = str(error.strerror).partition(" (")[0]
        raise ItogiError(
            f"Cannot listen on {host}:{port}: {reason}", "Choose another --host or --port"
        ) from error
    # Connections inherit it. Without it, each reply waits 40 ms between its head and its body.
    listener.setsockopt(socket.IPPROTO_TCP, socket.TCP_NODELAY, 1)
    return listener


def _warm_up(workspace: Workspace) -> None:
    try:
        load_encoder()
        workspace.sketches.current()
        link_meetings(workspace)
    except ItogiError as error:
        log.warning("%s", error)
