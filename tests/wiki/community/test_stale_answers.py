from tests.support.site import WARMACHINE, tag_value, words
from wiki.community.models import Report

AS_OPENED = r'name="as_opened" value="([^"]*)"'


def test_a_stale_answer_is_shown_the_first_and_handed_back(client, moderator, administrator):
    url = client.post(f"{WARMACHINE}/resolve/charge/report?gap=11", {"body": "Wrong."}).url
    opened = {"as_opened": tag_value(administrator.get(url), AS_OPENED)}
    assert moderator.post(url, opened | {"body": "First.", "closes": "on"}).status_code == 302

    refused = administrator.post(url, opened | {"body": "Second."})
    assert refused.status_code == 409
    assert "moderator answered: First." in words(refused)
    assert "Second.</textarea>" in refused.text
    assert list(Report.objects.values_list("answer", "is_closed")) == [("First.", True)]

    administrator.post(url, {"as_opened": tag_value(refused, AS_OPENED), "body": "Second."})
    assert Report.objects.get().answer == "Second."
