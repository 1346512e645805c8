"""A real Neo4j for the tests. Nothing here can reach the user's own server or home."""

import io
import os
import re
import secrets
import shutil
import subprocess
import sys
from contextlib import contextmanager, redirect_stderr, redirect_stdout

import neo4j
import pytest
from playwright.sync_api import sync_playwright

from patterngraph import Repository, errors
from patterngraph.cli import main
from patterngraph.store.address import Address
from patterngraph.store.server import settings
from patterngraph.store.server.local import LocalServer
from patterngraph.store.server.settings import HOST, QUIET, browser_policy
from tests.graphs import wipe

IMAGE = "neo4j:2026.10.2-community"
# These files of the store's tests have a server of their own.
SECOND_SERVER = {"amending", "backups", "faults", "findings", "links", "refresh", "schema"}


@pytest.hookimpl(tryfirst=True)
def pytest_collection_modifyitems(items):
    """Each of two processes has a Neo4j. One that is named is used by one process alone.

    Tests that need no repository go, a file at a time, to whichever process is free.
    """
    moved = set() if Address.from_environment("PATTERNGRAPH_TEST_NEO4J") else SECOND_SERVER
    for item in items:
        group = item.path.stem.removeprefix("test_")
        if "address" in item.fixturenames:
            group = "second server" if group in moved else "first server"
        item.add_marker(pytest.mark.xdist_group(group))


@pytest.fixture(scope="session", autouse=True)
def _isolated(tmp_path_factory):
    with pytest.MonkeyPatch.context() as patch:
        for name in [name for name in os.environ if name.startswith("NEO4J_")]:
            patch.delenv(name)
        patch.setenv("PATTERNGRAPH_HOME", str(tmp_path_factory.mktemp("unused-home")))
        # Short-lived servers spend more on Java's optimising compiler than they get back.
        unverified = "-XX:+UnlockDiagnosticVMOptions -XX:-BytecodeVerificationRemote"
        patch.setenv("JAVA_TOOL_OPTIONS", f"-XX:TieredStopAtLevel=1 {unverified}")
        # Each test empties the graph, after which Neo4j would plan every statement again.
        patch.setattr(settings, "QUIET", QUIET | {"dbms.cypher.min_replan_interval": "1d"})
        yield
        assert not LocalServer().stop(), "a test started a server by accident"


def _engine():
    """Testcontainers' client, if a Docker engine answers."""
    from testcontainers.core.docker_client import DockerClient

    import docker

    try:
        docker.from_env(timeout=5).ping()
        return DockerClient()
    except docker.errors.DockerException, OSError:
        return None


def private_route(engine):
    """How to reach a container whose port is published on the engine's loopback only, if at all.

    Tests that run in a container beside it share its network. Another machine's is out of reach.
    """
    mode = engine.get_connection_mode().name
    if mode == "bridge_ip":
        return "network"
    return "loopback" if mode == "docker_host" and engine.host() in ("localhost", HOST) else None


def _container(route):
    from testcontainers.core.config import testcontainers_config
    from testcontainers.core.container import DockerContainer
    from testcontainers.core.wait_strategies import LogMessageWaitStrategy

    testcontainers_config.ryuk_disabled = True  # its reaper would publish a port on all addresses
    password = secrets.token_hex(16)
    container = DockerContainer(IMAGE).with_env("NEO4J_AUTH", f"neo4j/{password}")
    for name, value in (QUIET | browser_policy(7687)).items():
        container.with_env("NEO4J_" + name.replace("_", "__").replace(".", "_"), value)
    container.ports[7687] = (HOST, None)
    with container.waiting_for(LogMessageWaitStrategy("Started.")):
        host = HOST if route == "loopback" else container.get_container_host_ip()
        yield Address(f"bolt://{host}:{container.get_exposed_port(7687)}", "neo4j", password)


@pytest.fixture(scope="session")
def local_server(tmp_path_factory):
    server = LocalServer(tmp_path_factory.mktemp("home"))
    server.start()
    yield server
    server.stop()


@pytest.fixture(scope="session")
def address(request):
    if named := Address.from_environment("PATTERNGRAPH_TEST_NEO4J"):
        yield named
    elif (engine := _engine()) and (route := private_route(engine)):
        yield from _container(route)
    else:
        yield request.getfixturevalue("local_server").address


@contextmanager
def bare_driver(address):
    """Runs Cypher as another program would."""
    auth = (address.username, address.password)
    quiet = {"telemetry_disabled": True, "notifications_min_severity": "OFF"}
    with neo4j.GraphDatabase.driver(address.uri, auth=auth, **quiet) as driver:

        def run(statement, /, **parameters):
            return driver.execute_query(statement, parameters, database_=address.database).records

        yield run


def repository_at(address):
    login = {"username": address.username, "password": address.password}
    return Repository(address.uri, database=address.database, **login)


def environment_for(address):
    names = ("URI", "USERNAME", "PASSWORD", "DATABASE")
    values = (address.uri, address.username, address.password, address.database)
    return os.environ | {f"NEO4J_{n}": v for n, v in zip(names, values, strict=True) if v}


@pytest.fixture(scope="session")
def cypher(address):
    with bare_driver(address) as run:
        if run("MATCH (node) RETURN node LIMIT 1"):
            pytest.exit("The database named for the tests must be empty: they clear it.", 2)
        yield run


@pytest.fixture
def repository(address, cypher):
    """An empty repository."""
    with repository_at(address) as repository:
        yield repository
    wipe(cypher)


@pytest.fixture
def plain_bolt(address):
    if "+s" in address.uri:
        pytest.skip("the relay cannot see into an encrypted connection")


@pytest.fixture
def environment(address, repository):
    """The environment of a command that uses the empty repository."""
    return environment_for(address)


@pytest.fixture(scope="session")
def chromium():
    """The machine's Chromium or Chrome, or else Playwright's own."""
    path = next(
        filter(None, map(shutil.which, ("chromium", "chromium-browser", "google-chrome"))), None
    )
    with sync_playwright() as playwright:
        browser = playwright.chromium.launch(executable_path=path, args=["--disable-quic"])
        yield browser
        browser.close()


@pytest.fixture
def page(chromium):
    """A tab that fails the test on a script error, a dialog or a request to another host."""
    faults = []
    with chromium.new_context(viewport={"width": 1400, "height": 1400}) as context:
        context.route(
            re.compile(r"^https?://(?!127\.0\.0\.1:)"),
            lambda route: (faults.append(route.request.url), route.abort()),
        )
        page = context.new_page()
        page.on("pageerror", lambda error: faults.append(error))
        page.on("dialog", lambda dialog: (faults.append(dialog.message), dialog.dismiss()))
        yield page
    assert not faults


def command(*arguments):
    return [sys.executable, "-m", "patterngraph", *map(str, arguments)]


def run_command(*arguments, env=None, fails=False, cwd=None, input=None):
    done = subprocess.run(
        command(*arguments), input=input, env=env, cwd=cwd, capture_output=True, encoding="utf-8"
    )
    assert "Traceback" not in done.stderr
    assert (done.returncode != 0) == fails, done.stderr
    return done


@pytest.fixture
def cli(environment):
    """Runs a command in this process, which is far quicker than `run_command`."""

    def run(*arguments, fails=False, cwd=None, input="", **variables):
        out, err = io.TextIOWrapper(io.BytesIO(), "utf-8", write_through=True), io.StringIO()
        with pytest.MonkeyPatch.context() as patch, redirect_stdout(out), redirect_stderr(err):
            for name, value in (environment | variables).items():
                patch.setenv(name, value)
            patch.chdir(cwd or os.getcwd())
            patch.setattr(sys, "argv", ["patterngraph", *map(str, arguments)])
            patch.setattr(sys, "stdin", io.TextIOWrapper(io.BytesIO(input.encode())))
            patch.setattr(errors, "is_command_line", True)
            status = main.run()
        assert (status != 0) == fails, err.getvalue()
        printed = out.buffer.getvalue().decode().replace("\r\n", "\n")
        return subprocess.CompletedProcess(arguments, status, printed, err.getvalue())

    return run
