"""The content security policy of the worker that runs the resolver on a phone.

A worker takes its policy from its own script. So it alone may run WebAssembly, and no page may.
"""

from wsgiref.headers import Headers

_POLICY = "default-src 'none'; script-src 'self' 'wasm-unsafe-eval'; connect-src 'self'"


def add_worker_policy(headers: Headers, path: str, url: str) -> None:
    """What WhiteNoise calls for each static file."""
    if "/js/offline/resolver-worker." in url:
        headers["Content-Security-Policy"] = _POLICY
