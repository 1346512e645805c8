"""The Neo4j that patterngraph runs for itself when no server is named."""

import json
import os
import secrets
import socket
import subprocess
import time
from collections.abc import Iterator
from contextlib import ExitStack, contextmanager, suppress
from pathlib import Path
from typing import NamedTuple

import psutil
from filelock import FileLock
from platformdirs import user_data_path

from patterngraph.errors import ServerError
from patterngraph.progress import note, stage
from patterngraph.resources.memory import memory_cap
from patterngraph.store.address import Address
from patterngraph.store.server import processes
from patterngraph.store.server.jars import fetch_jars, find_java
from patterngraph.store.server.settings import HOST, JAVA_OPTIONS, configuration, port_in
lazy from patterngraph.store.connection import Connection
lazy from patterngraph.store.server import browser
lazy from patterngraph.store.server.login import link_to

PATIENCE = 300  # seconds; a start after a crash replays the transaction log
_PANIC = "needs to be restarted"


class Ports(NamedTuple):
    bolt: int
    http: int


class LocalServer:
    """One server for each home. It outlives the command that starts it."""

    def __init__(self, home: str | os.PathLike[str] | None = None) -> None:
        home = home or os.environ.get("PATTERNGRAPH_HOME") or user_data_path("patterngraph")
        self.folder = Path(home).expanduser().resolve() / "neo4j"
        self.password_file = self.folder / "password"
        self.log_file = self.folder / "console.log"
        self._state_file = self.folder / "state.json"
        self._web = self.folder / "web"
        self._conf_file = self.folder / "conf" / "neo4j.conf"

    def process(self) -> psutil.Process | None:
        """The running server, even if the folder was moved after it started."""
        return processes.find(self.folder, self._noted_pid(), self.ports.bolt)

    @property
    def ports(self) -> Ports:
        """Those of the last start, or zeros."""
        with suppress(OSError, ValueError):
            settings = self._conf_file.read_text(encoding="utf-8")
            return Ports(*(port_in(settings, name) for name in Ports._fields))
        return Ports(0, 0)

    @property
    def browser_url(self) -> str:
        return f"http://{HOST}:{self.ports.http}/browser/"

    @property
    def address(self) -> Address:
        password = self.password_file.read_text().strip()
        return Address(f"bolt://{HOST}:{self.ports.bolt}", "neo4j", password, "neo4j")

    def start(self) -> Address:
        """Fetch and start the server unless it is running, and wait until it answers."""
        with self._locked():
            if process := self.process():
                if processes.was_moved(process, self.folder) or not all(self.ports):
                    self._end(process)
                elif process.pid != self._noted_pid():
                    self._note(process.pid)
            if not self._comes_up():  # one that is running may be on its way down
                self._launch()
                if not self._comes_up():
                    raise ServerError(f"The local Neo4j did not start. See {self.log_file}")
                note("Started the local Neo4j. It runs until: patterngraph server stop")
            return self.address

    def connect(self) -> Connection:
        """Start it if need be, and again if it has given up, as it does on a full disk."""

        try:
            return Connection(self.start())
        except ServerError as error:
            if _PANIC not in str(error):
                raise
        self.stop()
        return Connection(self.start())

    def _has_panicked(self) -> bool:

        try:
            Connection(self.address).close()
        except ServerError as error:
            return _PANIC in str(error)
        return False

    def browser_link(self, favourites: dict[str, str]) -> str:
        """Start the server, and give an address that leads once to a connected Neo4j Browser."""
        address = self.start()
        with self._locked():
            page = browser.entry_page(address.uri, favourites)
            _write_private(self._web / "browser" / browser.PAGE, page)
        return link_to(f"{self.browser_url}{browser.PAGE}#{address.password}")

    def stop(self) -> bool:
        """Stop the server cleanly. Returns whether it was running."""
        if not self.folder.exists():
            return False
        with self._locked():
            if process := self.process():
                self._end(process)
            return process is not None

    def _end(self, process: psutil.Process) -> None:
        """A clean stop would add to a torn log and ruin it, or write to where the folder was."""
        with stage("Stopping Neo4j"), suppress(psutil.NoSuchProcess):
            is_unsafe = processes.was_moved(process, self.folder) or self._has_panicked()
            process.kill() if is_unsafe else process.terminate()
            deadline = time.monotonic() + PATIENCE
            while processes.is_alive(process):
                if time.monotonic() > deadline:
                    raise ServerError(f"Neo4j (process {process.pid}) is still shutting down.")
                time.sleep(0.05)

    @contextmanager
    def _locked(self) -> Iterator[None]:
        try:
            self.folder.mkdir(0o700, parents=True, exist_ok=True)
            with FileLock(self.folder / "server.lock"):
                yield
        except OSError as error:
            raise ServerError(f"The local Neo4j cannot use its files: {error}") from error

    def _noted_pid(self) -> object:
        """Only a hint: the file may be damaged, stale, or copied from another home."""
        with suppress(OSError, ValueError, LookupError, TypeError, RecursionError):
            return json.loads(self._state_file.read_bytes())["pid"]
        return None

    def _note(self, pid: int) -> None:
        """Release 0.4.0 reads the ports from here."""
        _write_private(self._state_file, json.dumps({"pid": pid, **self.ports._asdict()}))

    def _launch(self) -> None:
        program, jars = find_java(), fetch_jars()
        browser.unpack(jars, self._web)
        java = [str(program), *JAVA_OPTIONS, "-cp", f"{self._web}{os.pathsep}{jars / '*'}"]
        ports, conf = _free_ports(self.ports), self._conf_file.parent
        conf.mkdir(exist_ok=True)
        page_cache = min(memory_cap() // 8, 4 << 30)
        _write_private(self._conf_file, configuration(ports.bolt, ports.http, page_cache))
        environment = {name: value for name, value in os.environ.items() if "NEO4J" not in name}
        environment |= {"NEO4J_HOME": str(self.folder), "NEO4J_CONF": str(conf)}
        environment.setdefault("MALLOC_ARENA_MAX", "2")  # more would not fit under `ulimit -v`
        if not self.password_file.exists():
            self._set_password(java, environment)
        heap = f"-Xmx{os.environ.get('PATTERNGRAPH_HEAP') or min(memory_cap() // 4, 2 << 30)}"
        entry = [processes.ENTRY, f"{processes.HOME}{self.folder}", f"--config-dir={conf}"]
        self._note(0)
        with self.log_file.open("wb") as log:
            self._child = subprocess.Popen(
                [*java, heap, *entry, "--console-mode"],
                stdin=subprocess.DEVNULL,
                stdout=log,
                stderr=log,
                cwd=self.folder,
                env=environment,
                **processes.DETACHED,
            )
        self._note(self._child.pid)
        self._child.returncode = 0  # it is meant to outlive this object, which would warn of that

    def _set_password(self, java: list[str], environment: dict[str, str]) -> None:
        if (self.folder / "data" / "databases").exists():
            raise ServerError(
                f"The local Neo4j has data, but its password file is gone. Put back "
                f"{self.password_file}, or set PATTERNGRAPH_HOME to a new folder."
            )
        # A tool whose command was killed may still be running, so a second try sets the same one.
        pending, arguments = self.folder / "pending-password", self.folder / "arguments"
        if not pending.exists():
            _write_private(pending, secrets.token_hex(16) + "\n")
        password = pending.read_text().strip()
        # An argument file keeps the password off the process list.
        _write_private(arguments, f"org.neo4j.cli.AdminTool dbms set-initial-password {password}")
        try:
            with stage("Setting Neo4j's password"):
                done = subprocess.run(
                    [*java, "-Xmx256m", f"@{arguments}"],
                    cwd=self.folder,  # it is private, and a crash report would hold the password
                    env=environment,
                    capture_output=True,
                    check=False,
                )
        finally:
            arguments.unlink()
        if done.returncode:
            said = (
                (done.stderr or done.stdout).decode(errors="replace").replace(password, "…").strip()
            )
            raise ServerError(f"Could not set up the local Neo4j: {said[:500]}")
        pending.replace(self.password_file)

    def _comes_up(self) -> bool:
        """Wait until the server answers, or is not running."""
        deadline = time.monotonic() + PATIENCE
        with stage("Starting Neo4j"):
            while self.process():
                if all(map(_listens, self.ports)):
                    return True
                if time.monotonic() > deadline:
                    raise ServerError(f"The local Neo4j does not answer. See {self.log_file}")
                time.sleep(0.05)
        return False


def _write_private(path: Path, text: str) -> None:
    draft = path.with_suffix(".new")
    draft.touch(0o600)
    with draft.open("w", encoding="utf-8") as file:
        print(text, end="", file=file, flush=True)
        os.fsync(file.fileno())
    draft.replace(path)


def _listens(port: int) -> bool:
    with socket.socket() as probe:
        return probe.connect_ex((HOST, port)) == 0


def _free_ports(earlier: Ports) -> Ports:
    """The earlier ports where they are still free, since Browser keeps its settings by port."""
    ports = []
    with ExitStack() as held:
        for port in earlier:
            try:
                listener = socket.create_server((HOST, port))
            except OSError:
                listener = socket.create_server((HOST, 0))
            ports.append(held.enter_context(listener).getsockname()[1])
    return Ports(*ports)
