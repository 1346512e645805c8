import hashlib
import json
import os
import resource
import shutil
import subprocess
import threading
from contextlib import closing
from functools import partial
from http.server import BaseHTTPRequestHandler, HTTPServer, SimpleHTTPRequestHandler

import psutil
import pytest

from patterngraph import Repository, ServerError
from patterngraph.store.server import jars, local
from patterngraph.store.server.local import LocalServer
from tests.conftest import command, run_command
from tests.examples import ORDERS


def test_it_is_private_and_reports_to_nobody(local_server):
    process, address = local_server.process(), local_server.address
    sockets = process.net_connections("inet")
    assert {s.laddr.ip.removeprefix("::ffff:") for s in sockets} == {"127.0.0.1"}
    assert {s.laddr.port for s in sockets} == set(local_server.ports)
    assert local_server.password_file.stat().st_mode & 0o077 == 0
    assert local_server.folder.stat().st_mode & 0o077 == 0
    assert address.password not in " ".join(process.cmdline()) + repr(address)
    with Repository(address.uri, password=address.password) as repository:
        rows = repository._connection.read("SHOW SETTINGS YIELD name, value")
    settings = {row["name"]: row["value"] for row in rows}
    assert settings["dbms.usage_report.enabled"] == settings["client.allow_telemetry"] == "false"


def test_from_first_use_to_restart(tmp_path):
    server, environment = LocalServer(tmp_path / "a home"), dict(os.environ)
    environment["PATTERNGRAPH_HOME"] = str(tmp_path / "a home")
    cli = partial(run_command, env=environment)

    def status():
        return json.loads(cli("server", "status", "--format", "json").stdout)[0]

    try:
        cli("mine", "typo", fails=True)
        assert (status()["status"], list(tmp_path.iterdir())) == ("stopped", [])
        jobs = [
            subprocess.Popen(command("mine", ORDERS, "--run", run), env=environment) for run in "ab"
        ]
        assert [job.wait() for job in jobs] == [0, 0]
        first = status()
        option = f"--home-dir={server.folder}"
        servers = [
            p for p in psutil.process_iter(["cmdline"]) if option in (p.info["cmdline"] or ())
        ]
        assert servers == [server.process()]
        cli("server", "start")
        assert status() == first
        resource.prlimit(first["pid"], resource.RLIMIT_FSIZE, (1, 1))  # as if its disk were full
        assert "disk" in cli("mine", "orders", "--run", "c", fails=True).stderr
        rows = json.loads(cli("list", "--format", "json").stdout)
        assert [row["name"] for row in rows] == ["orders", "a", "b"]
        assert status()["pid"] != first["pid"]
        cli("server", "stop")
        assert status()["status"] == "stopped"
    finally:
        server.stop()


def test_a_server_whose_launcher_died_is_found(local_server):
    state, process = local_server.folder / "state.json", local_server.process()
    noted = state.read_text()
    state.write_text(json.dumps(json.loads(noted) | {"pid": 0}))
    assert (local_server.start(), local_server.process()) == (local_server.address, process)
    state.write_text(noted)


@pytest.mark.parametrize(
    "damage",
    [b"", b"{", b"[1]", b"7", b"\xff\0", b"{}", b'{"pid": "x"}', b'{"pid": -1, "bolt": 1}'],
)
def test_a_damaged_state_file_loses_no_server(damage, local_server, tmp_path):
    address, process = local_server.address, local_server.process()
    state, stopped = local_server.folder / "state.json", LocalServer(tmp_path)
    noted = state.read_text()
    stopped.folder.mkdir()
    (stopped.folder / "state.json").write_bytes(damage)
    assert not stopped.stop()
    try:
        state.write_bytes(damage)
        assert (local_server.process(), local_server.start()) == (process, address)
        assert state.read_text() == noted
    finally:
        state.write_text(noted)


def test_a_server_goes_with_its_home_and_not_with_a_copy(tmp_path):
    first, moved, far = (LocalServer(tmp_path / name) for name in ("first", "moved", "far"))
    started = []
    try:
        with closing(first.connect()) as connection:
            started.append(first.process())
            connection.write("CREATE (:Kept)")
        first.folder.parent.rename(moved.folder.parent)
        shutil.copytree(moved.folder, first.folder)  # at the path that the server was given
        assert (moved.process(), first.process(), first.stop()) == (started[0], None, False)
        shutil.rmtree(first.folder)

        with closing(moved.connect()) as connection:
            started.append(moved.process())
            assert connection.read("MATCH (kept:Kept) RETURN count(kept) AS n") == [{"n": 1}]
        assert not _runs(started[0])
        assert not first.folder.exists()

        shutil.copytree(moved.folder, far.folder)
        assert far.process() is None
        shutil.rmtree(moved.folder)  # which completes a move to another disk
        assert (far.process(), far.stop(), _runs(started[1])) == (started[1], True, False)
    finally:
        for process in filter(_runs, started):
            process.kill()


def _runs(process):
    return process.is_running() and process.status() != psutil.STATUS_ZOMBIE


def test_a_stale_process_number_is_not_taken_for_the_server(tmp_path):
    server = LocalServer(tmp_path)
    server.folder.mkdir()
    (server.folder / "state.json").write_text(json.dumps({"pid": os.getpid()}))
    assert not server.stop()


def test_a_jar_with_the_wrong_checksum_is_not_kept(tmp_path, monkeypatch):
    (tmp_path / "mirror/g/a/1").mkdir(parents=True)
    (tmp_path / "mirror/g/a/1/a-1.jar").write_bytes(b"not the jar")
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path / "mirror")
    with HTTPServer(("127.0.0.1", 0), handler) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("PATTERNGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        with pytest.raises(ServerError, match="wrong checksum"):
            jars._fetch(tmp_path, "g:a:1", "0" * 64)
        shutil.rmtree(tmp_path / "partial")
        with pytest.raises(ServerError, match="Could not fetch g:b:1"):
            jars._fetch(tmp_path, "g:b:1", "0" * 64)
        mirror.shutdown()
    assert not list(tmp_path.glob("*.jar"))


def test_pathways_come_while_a_new_server_is_on_its_way(tmp_path, monkeypatch):
    shown = threading.Event()

    def slow_then_failing():
        raise ServerError(f"No Java. Shown first: {shown.wait(60)}")

    monkeypatch.setenv("PATTERNGRAPH_HOME", str(tmp_path))
    monkeypatch.setattr(local, "find_java", slow_then_failing)
    with Repository() as repository, pytest.raises(ServerError, match="Shown first: True"):
        repository.mine(ORDERS, on_pathways=lambda _: shown.set())


def test_a_download_that_breaks_off_is_not_kept_and_the_next_one_works(tmp_path, monkeypatch):
    jar, sent = b"a jar" * 10_000, [20_000]

    class Mirror(BaseHTTPRequestHandler):
        def do_GET(self):
            self.send_response(200)
            self.send_header("Content-Length", str(len(jar)))
            self.end_headers()
            self.wfile.write(jar[: sent[0]])

    (tmp_path / "jars.txt").write_text(f"{hashlib.sha256(jar).hexdigest()} g:a:1\n")
    monkeypatch.setattr(jars, "files", lambda _: tmp_path)
    monkeypatch.setattr(jars, "user_cache_path", lambda *_, **__: tmp_path)
    with HTTPServer(("127.0.0.1", 0), Mirror) as mirror:
        threading.Thread(target=mirror.serve_forever, daemon=True).start()
        monkeypatch.setenv("PATTERNGRAPH_MAVEN_MIRROR", f"http://127.0.0.1:{mirror.server_port}")
        with pytest.raises(ServerError, match="g:a:1"):
            jars.fetch_jars()
        assert not list(tmp_path.glob("*/*.jar"))
        sent[0] = len(jar)
        assert [path.read_bytes() for path in jars.fetch_jars().iterdir()] == [jar]
        mirror.shutdown()
