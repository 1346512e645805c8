"""Telling the process of a home's local server from all others.

It is the Neo4j that works in the home's folder. A working folder follows a rename and not a copy,
whereas a process number or a path on the command line may have passed to a stranger.
"""

import os
import subprocess
import sys
from contextlib import suppress
from pathlib import Path
from typing import Any

import psutil

ENTRY, HOME = "org.neo4j.server.Neo4jCommunity", "--home-dir="
# A server of Neo4j 5 may have been running since before an upgrade, and holds the home's files.
_ENTRIES = {ENTRY, "org.neo4j.server.CommunityEntryPoint"}

# Options of `Popen` with which Ctrl-C and a closed terminal leave a process alone.
DETACHED: dict[str, Any]
if sys.platform == "win32":
    DETACHED = {"creationflags": subprocess.CREATE_NEW_PROCESS_GROUP | subprocess.DETACHED_PROCESS}
else:
    DETACHED = {"start_new_session": True}


def find(folder: Path, noted_pid: object, port: int) -> psutil.Process | None:
    if not os.path.isdir(folder):
        return None
    for pid in sorted(psutil.pids(), key=lambda pid: pid != noted_pid):
        with suppress(psutil.Error, OSError):
            if _ENTRIES.isdisjoint((process := psutil.Process(pid)).cmdline()):
                continue
            path = _working_folder(process)
            if _is_same(path, folder):
                return process
            # A move to another disk copies the folder and deletes the one that the server is in.
            if pid == noted_pid and not os.path.exists(path) and _has_port(process, port):
                return process
    return None


def was_moved(process: psutil.Process, folder: Path) -> bool:
    """Whether the folder is no longer where the server looks for its files."""
    with suppress(psutil.Error, OSError):
        homes = [word.removeprefix(HOME) for word in process.cmdline() if word.startswith(HOME)]
        return not all(_is_same(path, folder) for path in [*homes, _working_folder(process)])
    return False


def is_alive(process: psutil.Process) -> bool:
    """A process holds its files and ports until its last thread has ended."""
    with suppress(psutil.NoSuchProcess):
        return process.is_running() and (
            process.status() != psutil.STATUS_ZOMBIE or process.num_threads() > 1
        )
    return False


def _working_folder(process: psutil.Process) -> str:
    """Linux marks the name of a deleted folder, which may be in use again. psutil hides that."""
    return os.readlink(f"/proc/{process.pid}/cwd") if psutil.LINUX else process.cwd()


def _is_same(path: str, folder: Path) -> bool:
    return os.path.exists(path) and folder.samefile(path)


def _has_port(process: psutil.Process, port: int) -> bool:
    return any(socket.laddr[1:] == (port,) for socket in process.net_connections("tcp"))
