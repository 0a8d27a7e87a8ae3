"""A warm process that forks workers, on Linux. It never sees an environment, a case or a key.

Its standard input is a socket on which the parent sends each worker's two pipes. When that closes,
as it does however the parent ends, it kills the workers and removes their folders.
"""

import gc
import os
import select
import signal
import socket
import sys
from pathlib import Path
from typing import NoReturn

from valuescope.sandbox import scratch
from valuescope.sandbox.confinement import Confinement, die_with_parent
from valuescope.sandbox.runtime import prepare_interpreter
from valuescope.sandbox.worker import serve

_REAP_SECONDS = 0.1


def main(standard_path: list[str]) -> None:
    root = Path.cwd()
    workers: set[int] = set()
    try:
        rules = prepare_interpreter(standard_path)
        gc.freeze()  # Or each worker's first collection would copy the shared pages.
        _fork_on_request(socket.socket(fileno=0), rules, workers)
    finally:
        for pid in workers:
            os.kill(pid, signal.SIGKILL)
        for pid in workers:
            os.waitpid(pid, 0)
        scratch.remove(root)


def _fork_on_request(control: socket.socket, rules: Confinement | None, workers: set[int]) -> None:
    signal.signal(signal.SIGTERM, lambda *_: sys.exit())
    while True:
        if select.select([control], [], [], _REAP_SECONDS if workers else None)[0]:
            request, pipes, _, _ = socket.recv_fds(control, 1, 2)
            if not request:
                return
            pid = os.fork()
            if pid == 0:
                _become_worker(pipes, rules)
            workers.add(pid)
            for pipe in pipes:
                os.close(pipe)
        while workers and (ended := os.waitpid(-1, os.WNOHANG)[0]):
            workers.discard(ended)


def _become_worker(pipes: list[int], rules: Confinement | None) -> NoReturn:
    try:
        signal.signal(signal.SIGTERM, signal.SIG_DFL)
        die_with_parent()
        gc.collect()  # Resets the counts that decide when finalizers run.
        serve(pipes[0], pipes[1], rules)
    finally:
        os._exit(0)
