import re

import pytest

from tests.support.drafts import Drafting
from tests.support.routes import ROUTES, hostile_site
from tests.support.site import words
from wiki.text.yaml_read import FileError, parse_yaml

HUGE_NUMBERS = [str(2**31), str(2**63), "9" * 5000]
NUMBERED = "page rows from to reply thread section rulebook _rulebook curid oldid base version seen"


def outsize_paths(path):
    """The path with each of its parts in turn made a huge number, or a very long word."""
    parts = path.split("/")
    for index, part in enumerate(parts[1:], 1):
        for outsize in HUGE_NUMBERS if part.isdecimal() else ["a" * 3000]:
            yield "/".join([*parts[:index], outsize, *parts[index + 1 :]])


def test_no_route_fails_on_a_long_word_or_a_huge_number(moderator, administrator):
    site = hostile_site(moderator, administrator)
    requests = set()
    for address, readers, *_ in ROUTES.values():
        path = address.format(**vars(site)).partition("?")[0]
        method = "get" if readers else "post"
        requests.update((method, each) for each in outsize_paths(path))
        if readers:
            requests.add((method, path + "?" + re.sub(r"(\w+) ?", rf"\1={2**63}&", NUMBERED)))
    for method, path in sorted(requests):
        response = getattr(administrator, method)(path)
        assert response.status_code < 500, path[:200]
        if response.streaming:
            response.getvalue()


@pytest.mark.parametrize(
    ("text", "message"),
    [
        ('b: c\na: "\\UFFFFFFFF"', "text:2: This escape is not a character"),
        ('"\\U00110000": b', "text:1: This escape is not a character"),
        ('a: "\\ud800"', "text:1: This escape is not a character"),
        ('a: "\\xZZ"', "text:1: This is not YAML"),
        ("%YAML 1.9\n---\na: b", "text:1: This version of YAML"),
        (f"%YAML 1.{'9' * 5000}\n---\na: b", "text:1: This version of YAML"),
        ("a: !<%ff> b", "text:1: This is not YAML"),
        ("a: !x!y b", "text:1: This is not YAML"),
        ("a: |0\n b", "text:1: This is not YAML"),
        ("a: |²\n b", "This is not YAML"),
        ("a: \x07", "This is not YAML"),
        ("a: " + "[" * 2000, "nests more than"),
    ],
    ids=lambda text: text[:20],
)
def test_yaml_that_cannot_be_read_gives_an_error(text, message):
    with pytest.raises(FileError, match=message):
        parse_yaml(text, "text")


def test_a_draft_keeps_a_text_with_an_impossible_escape(contributor):
    form = {"body": 'a: "\\UFFFFFFFF"', "version": 1}
    page = contributor.post(f"{Drafting(contributor).url}/text", form, follow=True)
    assert "This escape is not a character" in words(page)
    assert "UFFFFFFFF" in page.text
