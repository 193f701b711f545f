import pytest

from tests.support.site import WARMACHINE, tag_value, words

AS_OPENED = r'name="as_opened" value="([^"]*)"'


@pytest.mark.parametrize(
    ("path", "first", "second", "shown"),
    [
        ("/settings", {"name": "A", "home_heading": "H"}, {"name": "B"}, "is now “A”"),
        (f"{WARMACHINE}/settings", {"name": "A"}, {"name": "B"}, "is now “A”"),
        (f"{WARMACHINE}/shorthand", {"body": "a = b"}, {"body": "c = d"}, "a = b"),
        ("/people/{pk}/role", {"role": "trusted"}, {"role": "admin"}, "is now “trusted”"),
    ],
)
def test_a_stale_tab_overwrites_nothing_unseen(
    administrator, moderator, path, first, second, shown
):
    path = path.format(pk=moderator.user.pk)
    opened = {"as_opened": tag_value(administrator.get(path), AS_OPENED)}
    assert administrator.post(path, opened | first).status_code == 302
    for _ in range(2):
        refused = administrator.post(path, opened | first | second)
        assert (refused.status_code, shown in words(refused)) == (409, True)
    seen = {"as_opened": tag_value(refused, AS_OPENED)}
    assert administrator.post(path, seen | first | second).status_code == 302
