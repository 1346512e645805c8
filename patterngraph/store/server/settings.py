"""How the local server is set up: on loopback only, and reporting to nobody."""

import re

HOST = "127.0.0.1"

# These hold for any Neo4j that the project starts, in a container too.
QUIET = {
    "dbms.usage_report.enabled": "false",
    "client.allow_telemetry": "false",
    "dbms.fleet_manager.enabled": "false",
    "server.fleet_discovery.enabled": "false",
    "browser.remote_content_hostname_whitelist": "localhost",
    "dbms.security.allow_csv_import_from_file_urls": "false",
    "db.tx_log.preallocate": "false",
    "db.tx_log.rotation.retention_policy": "keep_none",
    "internal.dbms.bolt.netty_server_shutdown_quiet_period_duration": "0s",
}

JAVA_OPTIONS = (
    "-XX:+UseParallelGC",
    "-XX:+ExitOnOutOfMemoryError",
    "-XX:CompressedClassSpaceSize=256m",  # the default reserves 1 GB of any cap on address space
    "-XX:+PerfDisableSharedMem",  # or Java leaves its working folder for a moment as it starts
    "--enable-native-access=ALL-UNNAMED",
    "-Dio.netty.tryReflectionSetAccessible=true",
    *(
        f"--add-opens=java.base/{package}=ALL-UNNAMED"
        for package in ("java.nio", "java.io", "sun.nio.ch", "java.util.concurrent")
    ),
)


def browser_policy(bolt_port: int) -> dict[str, str]:
    """Neo4j Browser calls analytics and font services unless its content policy forbids that."""
    bolt = f"ws://{HOST}:{bolt_port} http://{HOST}:{bolt_port}"
    policy = (
        "default-src 'self' data: blob:; script-src 'self' 'unsafe-inline' 'unsafe-eval' blob:; "
        f"style-src 'self' 'unsafe-inline'; connect-src 'self' data: blob: {bolt}; "
        "frame-ancestors 'none'"
    )
    return {"dbms.security.http_static_content_security_policy_header": policy}


def configuration(bolt_port: int, http_port: int, page_cache: int) -> str:
    settings = {
        "server.default_listen_address": HOST,
        "server.default_advertised_address": HOST,
        "server.bolt.listen_address": f"{HOST}:{bolt_port}",
        "server.bolt.advertised_address": f"{HOST}:{bolt_port}",
        "server.http.enabled": "true",
        "server.http.listen_address": f"{HOST}:{http_port}",
        "server.http.advertised_address": f"{HOST}:{http_port}",
        "server.memory.pagecache.size": str(page_cache),
        **QUIET,
        **browser_policy(bolt_port),
    }
    lines = [f"{name}={value}\n" for name, value in settings.items()]
    return "# Written by patterngraph at every start.\n" + "".join(lines)


def port_in(configuration: str, connector: str) -> int:
    """The port of `bolt` or `http`, or 0."""
    found = re.search(rf"^server\.{connector}\.listen_address=.*:(\d+)$", configuration, re.M)
    return int(found[1]) if found and int(found[1]) < 1 << 16 else 0
