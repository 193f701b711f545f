"""Takes the client's address and scheme from the headers that a trusted proxy adds."""

from collections.abc import Iterable, Sequence
from ipaddress import IPv4Network, IPv6Network, ip_address
from wsgiref.types import StartResponse, WSGIApplication, WSGIEnvironment

from granian.utils.proxies import wrap_wsgi_with_proxy_headers

_PEER = "chargewiki.peer"


def behind_proxies(
    application: WSGIApplication, proxies: Sequence[IPv4Network | IPv6Network]
) -> WSGIApplication:
    """Wraps the application in Granian's reader of X-Forwarded-For and X-Forwarded-Proto."""
    if not proxies:
        return application

    def after_headers(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        # Granian passes on whatever the header holds, and sign-ins store it as an IP address.
        try:
            environ["REMOTE_ADDR"] = str(ip_address(environ["REMOTE_ADDR"].partition("%")[0]))
        except ValueError:
            environ["REMOTE_ADDR"] = environ[_PEER]
        return application(environ, start)

    read_headers: WSGIApplication = wrap_wsgi_with_proxy_headers(after_headers, _spellings(proxies))

    def before_headers(environ: WSGIEnvironment, start: StartResponse) -> Iterable[bytes]:
        environ[_PEER] = environ.setdefault("REMOTE_ADDR", "")
        # Granian ignores the scheme from a proxy that names no client.
        environ.setdefault("HTTP_X_FORWARDED_FOR", environ[_PEER])
        return read_headers(environ, start)

    return before_headers


def _spellings(proxies: Sequence[IPv4Network | IPv6Network]) -> list[str]:
    """Each network as text. An IPv4 one is also listed as a server on `::` sees it."""
    spellings = [str(network) for network in proxies]
    for network in proxies:
        if isinstance(network, IPv4Network):
            spellings.append(f"::ffff:{network.network_address}/{96 + network.prefixlen}")
    return spellings
