"""Finding out whether TLS is why a server could not be reached. The driver's errors do not say."""

import socket
import ssl
from contextlib import suppress
from urllib.parse import urlsplit

PATIENCE = 3  # seconds
_WRONG_NAME = (62, 64)  # OpenSSL's codes for a host name and an IP address that do not match
_GREETING = bytes.fromhex("6060b017 00080805") + bytes(12)  # Bolt's, offering versions 5.0 to 5.8

Endpoint = tuple[str, int]


def fault(uri: str) -> str | None:
    """The rest of a sentence about the server. It sends no login."""
    parts = urlsplit(uri)
    scheme, _, security = parts.scheme.partition("+")
    endpoint = (parts.hostname or "localhost", parts.port or 7687)
    unchecked = f"{scheme}+ssc://, which encrypts but does not check the certificate."
    try:
        _shake_hands(endpoint)
    except ssl.SSLCertVerificationError as error:
        if security == "s" and error.verify_code in _WRONG_NAME:
            return (
                f"has a TLS certificate for another host name than {endpoint[0]!r}. "
                f"Use {scheme}+s:// with the name in the certificate, or {unchecked}"
            )
        if security == "s":
            return (
                f"has a TLS certificate that is not trusted ({error.verify_message}). "
                f"Name its authority's certificate with SSL_CERT_FILE, or use {unchecked}"
            )
        advice = f"Its certificate is not trusted, so see to that for {scheme}+s://, or use "
        advice += unchecked
    except OSError:
        if security and _speaks_plain_bolt(endpoint):
            return f"does not offer TLS. Turn that on, or use {scheme}://, which does not encrypt."
        return None
    else:
        advice = f"Use {scheme}+s://"
    return None if security or _speaks_plain_bolt(endpoint) else f"requires TLS. {advice}"


def _shake_hands(endpoint: Endpoint) -> None:
    context = ssl.SSLContext(ssl.PROTOCOL_TLS_CLIENT)  # as the driver makes it
    context.load_default_certs()
    with socket.create_connection(endpoint, PATIENCE) as plain:
        context.wrap_socket(plain, server_hostname=endpoint[0]).close()


def _speaks_plain_bolt(endpoint: Endpoint) -> bool:
    with suppress(OSError), socket.create_connection(endpoint, PATIENCE) as plain:
        plain.sendall(_GREETING)
        return plain.recv(4).startswith(b"\0\0")
    return False
