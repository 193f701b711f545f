"""Reads a running site in the same way for the recorder and for the tests."""

import json
import re
from html import unescape
from urllib.request import ProxyHandler, Request, build_opener

SECRET_KEY = "only-for-tests"


def _read(request):
    with build_opener(ProxyHandler({})).open(request, timeout=60) as response:
        return response.read().decode()


def text_of(html):
    return " ".join(unescape(re.sub(r"<[^>]*>", "", html)).split())


def headline(html):
    return text_of(re.search(r'<p class="headline">(.*?)</p>', html, re.S)[1])


def signed_in_page(url, session):
    return _read(Request(url, headers={"Cookie": f"sessionid={session}"}))


def resolved(site, game, request):
    """Each finding's value, or its status where it has none. Both are stable across releases."""
    url, body = f"{site}/api/v1/games/{game}/resolve", json.dumps(request).encode()
    reply = json.loads(_read(Request(url, body, {"Content-Type": "application/json"})))
    return {name: each.get("value", each["status"]) for name, each in reply["findings"].items()}
