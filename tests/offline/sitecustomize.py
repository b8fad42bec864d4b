"""With this folder on PYTHONPATH, a process cannot look up or reach any host but loopback."""

import sys


def refuse_other_hosts(event, arguments):
    if event in ("socket.getaddrinfo", "socket.connect"):
        target = arguments[event == "socket.connect"]
        if (target[0] if isinstance(target, tuple) else target) != "127.0.0.1":
            raise OSError("this process is offline")


sys.addaudithook(refuse_other_hosts)
