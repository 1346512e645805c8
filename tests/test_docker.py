"""What can be checked of the Docker files with no engine."""

import hashlib
import os
import re
import shutil
import subprocess
import sys
import zipfile
from types import SimpleNamespace

import pytest
import yaml
from testcontainers.core.config import ConnectionMode

from patterngraph.store.queries import library
from patterngraph.store.server.jars import fetch_jars, find_java
from patterngraph.store.server.settings import QUIET, browser_policy
from tests.conftest import IMAGE, private_route
from tests.examples import ROOT


def test_the_server_is_pinned_private_and_quiet():
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    server = services["neo4j"]
    assert server["image"] == IMAGE
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert server["environment"]["INITIAL_PASSWORD"].startswith("${NEO4J_PASSWORD:?")
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in server["environment"].items()
    }
    assert (QUIET | browser_policy(7687)).items() <= settings.items()


@pytest.mark.parametrize("password", ["--a/b $c 'd\" *", "@@12345678"])
def test_any_password_reaches_neo4j_as_it_is(password, tmp_path):
    """The script is run as the image's entry point runs it, with Neo4j's own tool."""
    compose = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())
    server = compose["services"]["neo4j"]
    (config,) = server["configs"]
    assert config["target"] == server["environment"]["EXTENSION_SCRIPT"]
    script = compose["configs"][config["source"]]["content"].replace("$$", "$")
    (tmp_path / "conf").mkdir()
    (tmp_path / "conf/neo4j.conf").touch()
    tool = 'admin() { "$JAVA" org.neo4j.cli.AdminTool "$@"; }; neo4j_admin_cmd=admin\n'
    variables = {"JAVA": find_java(), "CLASSPATH": fetch_jars() / "*", "INITIAL_PASSWORD": password}
    variables |= {"NEO4J_HOME": tmp_path, "NEO4J_CONF": tmp_path / "conf"}
    subprocess.run(["bash", "-euc", tool + script], env=os.environ | variables, check=True)
    stored = (tmp_path / "data/dbms/auth.ini").read_text().split(":")[1]
    _, wanted, salt, rounds = stored.split(",")
    digest = bytes.fromhex(salt) + password.encode()
    for _ in range(int(rounds)):
        digest = hashlib.sha256(digest).digest()
    assert digest == bytes.fromhex(wanted)


@pytest.mark.parametrize(
    ("mode", "host", "route"),
    [
        ("docker_host", "localhost", "loopback"),
        ("docker_host", "engine.example", None),
        ("bridge_ip", "localhost", "network"),
        ("gateway_ip", "localhost", None),
    ],
)
def test_a_container_is_used_only_where_its_private_port_is_in_reach(mode, host, route):
    engine = SimpleNamespace(get_connection_mode=lambda: ConnectionMode[mode], host=lambda: host)
    assert private_route(engine) == route


def test_what_the_image_copies_builds_a_wheel_with_every_file_that_is_read(tmp_path):
    allowed = re.findall("^!(.*)", (ROOT / "docker/Dockerfile.dockerignore").read_text(), re.M)
    for line in re.findall("^COPY (.*) ", (ROOT / "docker/Dockerfile").read_text(), re.M):
        for name in line.split():
            assert name in allowed
            if (ROOT / name).is_dir():
                ignored = shutil.ignore_patterns("__pycache__")
                shutil.copytree(ROOT / name, tmp_path / name, ignore=ignored)
            else:
                shutil.copy(ROOT / name, tmp_path)
    build = [sys.executable, "-m", "hatchling", "build", "-t", "wheel"]
    subprocess.run(build, cwd=tmp_path, check=True, capture_output=True)
    shipped = set(zipfile.ZipFile(next(tmp_path.glob("dist/*.whl"))).namelist())
    files = (tmp_path / "patterngraph").rglob("*.*")
    assert {path.relative_to(tmp_path).as_posix() for path in files} <= shipped
    assert {f"patterngraph/cypher/{name}.cypher" for name in library()} <= shipped
