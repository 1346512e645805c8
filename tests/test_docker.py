"""What can be checked of the Docker files with no engine."""

import re
import shutil
import subprocess
import sys
import zipfile

import yaml

from patterngraph.store.queries import library
from patterngraph.store.settings import QUIET, browser_policy
from tests.conftest import IMAGE
from tests.examples import ROOT


def test_the_server_is_pinned_private_and_quiet():
    services = yaml.safe_load((ROOT / "docker/compose.yaml").read_text())["services"]
    server = services["neo4j"]
    assert server["image"] == IMAGE
    ports = [port for service in services.values() for port in service.get("ports", ())]
    assert {port.split(":")[0] for port in ports} == {"127.0.0.1"}
    assert server["environment"]["NEO4J_AUTH"].startswith("neo4j/${NEO4J_PASSWORD:?")
    settings = {
        name.removeprefix("NEO4J_").replace("_", ".").replace("..", "_"): value
        for name, value in server["environment"].items()
    }
    assert (QUIET | browser_policy(7687)).items() <= settings.items()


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
