from xml.etree import ElementTree

from tests.support.mail import delivered, subscribe, turn_mail_on
from tests.support.site import WARMACHINE, edit, words, write

ASSAULT = f"{WARMACHINE}/articles/assault"


def test_a_discussion_has_threads_and_a_moderator_can_hide_a_comment(
    contributor, moderator, client
):
    contributor.post(f"{ASSAULT}/discussion", {"body": "Is it so?"})
    first = contributor.user.comments.get()
    moderator.post(f"{ASSAULT}/discussion?reply={first.pk}", {"body": "It is."})
    assert first.replies.get().body == "It is."
    moderator.post(f"{ASSAULT}/discussion/{first.pk}/hide")
    text = words(client.get(f"{ASSAULT}/discussion"))
    assert ("Is it so?" in text, "It is." in text) == (False, True)


def test_a_watcher_hears_of_a_change_to_an_included_page_once(
    contributor, trusted, moderator, settings
):
    turn_mail_on(settings)
    for watcher in (contributor, trusted):
        subscribe(watcher)
        watcher.post(f"{ASSAULT}/watch")
    edit(trusted, "Assault & CRA", "Changed.", summary="Shorter")
    edit(trusted, "Charges", "Changed.")
    assert [str(each) for each in contributor.get("/watchlist").context["page"]] == [
        "trusted edited Assault & CRA"
    ]
    [mail] = delivered()
    assert mail.subject == "[Chargewiki] trusted edited Assault & CRA"
    assert f"Shorter\nhttps://wiki.example.org{ASSAULT}-cra/diff?to=2" in mail.body
    moderator.post(f"{ASSAULT}-cra/delete")
    assert "moderator deleted Assault & CRA" in words(contributor.get("/watchlist"))
    contributor.post(f"{ASSAULT}/watch", {"undo": ""})
    assert not contributor.get("/watchlist").context["page"]


def test_the_feed_is_atom_and_follows_one_game(trusted, client):
    write(trusted, "Page", "Text.", summary="A bell \x07 <b>")

    def entries(game):
        feed = ElementTree.fromstring(client.get(f"/changes.atom?game={game}").content)
        return [
            (e.findtext("{*}title"), e.findtext("{*}summary")) for e in feed.findall("{*}entry")
        ]

    assert entries("warmachine-mk3") == [("trusted created Page", "A bell  &lt;b&gt;")]
    assert entries("wh40k-3e") == []


def test_anyone_reports_a_verdict_and_sees_a_moderators_answer(client, moderator):
    page = client.get(f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=11")
    link = f"{WARMACHINE}/resolve/charge/report?spd=6&melee_range=1&gap=11"
    assert link.replace("&", "&amp;") in page.text
    report = client.post(link, {"body": "It should arrive."}).url
    assert "It should arrive." in words(moderator.get("/reports"))
    widget = moderator.get(report).context["widget"]
    assert (widget.verdict.answer.text, widget.state.rulebook) == ("The charge fails.", "1")
    moderator.post(report, {"body": "It is 1″ short.", "closes": "on"})
    assert "Report, closed" in words(client.get(report))
    assert "moderator answered: It is 1″ short." in words(client.get(report))
