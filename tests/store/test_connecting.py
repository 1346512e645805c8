"""A team's server: its version, our constraint, TLS, and a network that drops connections."""

import re
import select
import shutil
import socket
import ssl
import subprocess
import threading
import time
from concurrent.futures import ThreadPoolExecutor
from contextlib import closing, suppress
from dataclasses import replace
from urllib.parse import urlsplit

import pytest

from patterngraph import ServerError
from patterngraph.store import connection, schema
from patterngraph.store.connection import Connection
from tests.conftest import repository_at
from tests.relay import Relay

pytestmark = pytest.mark.usefixtures("plain_bolt")


def test_a_server_that_is_too_old_is_named(address):
    def claiming(version):
        def edit(data):
            return re.sub(rb"(?<=Neo4j/)[\d.]+", lambda own: version.ljust(len(own[0]), b"0"), data)

        return Relay(address, edit=edit)

    with claiming(b"5.26.") as relay:
        Connection(relay.address).close()
    with claiming(b"5.9.") as relay, pytest.raises(ServerError, match=r"5\.9, .* 5\.26 or later"):
        Connection(relay.address)


@pytest.fixture
def unconstrained(repository, cypher):
    repository.ingest(["A"], "first")
    cypher("DROP CONSTRAINT patterngraph_key")
    yield repository
    cypher("DROP CONSTRAINT theirs IF EXISTS")
    cypher("DROP INDEX theirs IF EXISTS")


def denied(data):
    """The server refuses all that is about constraints or indexes."""
    return data.replace(b"CONSTRAINT", b"FORBIDDEN!").replace(b"INDEX", b"DENY!")


def test_a_dropped_constraint_comes_back(unconstrained, cypher):
    unconstrained.ingest(["B"], "second")
    assert [row["name"] for row in cypher("SHOW CONSTRAINTS")] == ["patterngraph_key"]


def test_an_administrators_constraint_is_enough(unconstrained, address, cypher):
    cypher("MATCH (node) DETACH DELETE node")
    with Relay(address, edit=denied) as relay, repository_at(relay.address) as far:
        with pytest.raises(ServerError, match="administrator can make it with: CREATE") as refusal:
            schema.prepare(far._connection)
        cypher(str(refusal.value).rpartition("with: ")[2].replace("patterngraph_key", "theirs"))
        schema.prepare(far._connection)
        assert not cypher("MATCH (node) RETURN node")
        assert far.ingest(["B"], "second")["version"] == 1


def test_a_plain_index_is_not_taken_for_the_constraint(unconstrained, cypher):
    cypher("CREATE INDEX theirs FOR (node:PatternGraph) ON node.key")
    cypher("CALL db.awaitIndexes()")
    with pytest.raises(ServerError, match=r"lacks .* constraint.* index"):
        unconstrained.ingest(["B"], "second")


@pytest.fixture
def tls_port(address, tmp_path):
    """The tests' Neo4j behind TLS, with a certificate for localhost that signs itself."""
    if not shutil.which("openssl"):
        pytest.skip("no openssl to make a certificate with")
    request = "req -x509 -newkey rsa:2048 -nodes -keyout key -out certificate -subj /CN=localhost"
    subprocess.run(["openssl", *request.split()], cwd=tmp_path, check=True, capture_output=True)
    context, parts = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER), urlsplit(address.uri)
    context.load_cert_chain(tmp_path / "certificate", tmp_path / "key")

    def carry(plain):
        with (
            suppress(OSError),
            context.wrap_socket(plain, server_side=True) as client,
            socket.create_connection((parts.hostname, parts.port)) as server,
        ):
            other = {client: server, server: client}
            while data := (end := select.select(other, [], [])[0][0]).recv(1 << 20):
                other[end].sendall(data)

    def accept():
        with suppress(OSError):
            while True:
                threading.Thread(target=carry, args=listener.accept()[:1], daemon=True).start()

    with socket.create_server(("127.0.0.1", 0)) as listener:
        threading.Thread(target=accept, daemon=True).start()
        yield listener.getsockname()[1]
        with suppress(OSError):
            listener.shutdown(socket.SHUT_RDWR)


@pytest.mark.parametrize("scheme", ["bolt", "neo4j"])
def test_tls_faults_are_named(scheme, address, tls_port, tmp_path, monkeypatch):
    def said(security, place):
        with pytest.raises(ServerError) as refusal:
            Connection(replace(address, uri=f"{scheme}{security}://{place}"))
        return str(refusal.value).replace(f"{scheme}+", "+")

    named, plain = f"localhost:{tls_port}", urlsplit(address.uri).netloc
    assert re.search(r"is not trusted \(self.signed.*\+ssc://", said("+s", named))
    assert re.search(r"requires TLS.*\+ssc://", said("", named))
    for security in ("+s", "+ssc"):
        assert re.search(f"does not offer TLS.* {scheme}://", said(security, plain))
    Connection(replace(address, uri=f"bolt+ssc://{named}")).close()
    monkeypatch.setenv("SSL_CERT_FILE", str(tmp_path / "certificate"))
    assert "another host name than '127.0.0.1'" in said("+s", f"127.0.0.1:{tls_port}")
    assert said("", named).endswith("requires TLS. Use +s://")
    Connection(replace(address, uri=f"bolt+s://{named}")).close()


def take_the_lock(connection):
    with connection.transaction({}) as transaction:
        return transaction.run("RETURN 1 AS one").data()


USES = {
    "read": lambda connection: connection.read("RETURN 1 AS one"),
    "stream": lambda connection: list(connection.stream("RETURN 1 AS one")),
    "write": lambda connection: connection.write("RETURN 1 AS one"),
    "lock": take_the_lock,
}


@pytest.mark.parametrize("use", USES)
@pytest.mark.parametrize("how", ["silently", "by reset"])
def test_an_idle_connection_that_was_dropped_is_replaced(how, use, address, monkeypatch):
    dropped = []
    with (
        ThreadPoolExecutor() as pool,
        Relay(address, lambda line, _: line in dropped and line.cut()) as relay,
    ):
        if how == "silently":
            monkeypatch.setattr(connection, "LIFETIME", 0.1, raising=False)
        with closing(Connection(relay.address)) as far:
            if how == "silently":
                relay.lines[0].flows.clear()
                time.sleep(0.1)
            else:
                dropped += relay.lines  # which the client learns only when it next sends
            assert pool.submit(USES[use], far).result(5) == [{"one": 1}]
