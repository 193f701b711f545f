"""Every route with who may use it, and a site that has something at each."""

from types import SimpleNamespace

from tests.support.drafts import Drafting
from tests.support.packs import install_a_runtime
from tests.support.site import PASSWORD, WARMACHINE, article, edit, image_file, signed_in, write
from wiki.accounts.confirming import confirmation_path
from wiki.accounts.models import Role, SetupToken
from wiki.accounts.operations import digest_token, reset_path
from wiki.articles.models import Game
from wiki.community.left_out import record_names
from wiki.community.missed_searches import record_miss
from wiki.jobs.operations import start_import
from wiki.offline.files import write_compressed
from wiki.offline.packs import pack_folder, read_state
from wiki.transfer.spreadsheets.sheet import Columns
from wiki.transfer.spreadsheets.source import RulingSource
from wiki.uploads.models import Upload

PEOPLE = ["anonymous", "blocked", "contributor", "trusted", "outsider", "moderator", "admin"]
ANYONE, SIGNED_IN, CONTRIBUTOR, TRUSTED, ANY_MODERATOR, MODERATOR, ADMIN = (
    set(PEOPLE[n:]) for n in range(7)
)
UNBLOCKED = ANYONE - {"blocked"}
TITLE = "\"><script>alert(1)</script>'<img src=x onerror=alert(1)>"
ATTACK = TITLE + " {{ 191|add:191 }} {% now 'Y' %} [x](javascript:alert(1)) javascript:alert(1)"
PASSWORDS = {f"{name}password{n}": PASSWORD for name in ("", "new_") for n in (1, 2)}

# For each route: its address, who may GET it, who may POST to it, and a form that it accepts.
ROUTES = {
    "home": ("/", ANYONE),
    "game": ("{game}", ANYONE),
    "articles": ("{game}/articles", ANYONE),
    "article": ("{page}", ANYONE),
    "edit": ("{page}/edit", CONTRIBUTOR, CONTRIBUTOR, {"body": "New.", "base": 2}),
    "history": ("{page}/history", ANYONE),
    "diff": ("{page}/diff", ANYONE),
    "revision": ("{page}/revisions/1", ANYONE),
    "revert": ("{page}/revisions/1/revert", CONTRIBUTOR, CONTRIBUTOR, {}),
    "hide-revision": ("{page}/revisions/1/hide", MODERATOR, MODERATOR, {}),
    "links-here": ("{page}/links", ANYONE),
    "discussion": ("{page}/discussion", ANYONE, CONTRIBUTOR, {"body": "Hello."}),
    "hide-comment": ("{page}/discussion/{comment}/hide", None, MODERATOR, {}),
    "watch": ("{game}/articles/charges/watch", None, SIGNED_IN, {}),
    "rename": ("{page}/rename", TRUSTED, TRUSTED, {"title": "Renamed"}),
    "protect": ("{page}/protect", MODERATOR, MODERATOR, {}),
    "delete": ("{page}/delete", MODERATOR, MODERATOR, {}),
    "rulings": ("{game}/rulings?q=alert", ANYONE),
    "ruling": ("{game}/rulings/attack", ANYONE),
    "resolver": ("{game}/resolve/table?table.charger.name={attack}&spd={attack}", ANYONE),
    "new-report": ("{game}/resolve/charge/report", UNBLOCKED, UNBLOCKED, {"body": "Wrong."}),
    "left-out": ("{game}/left-out", MODERATOR, MODERATOR, {"forget": "fog"}),
    "count-left-out": ("{game}/left-out/count", None, ANYONE, None),
    "proposed-effects": ("{game}/proposed-effects", MODERATOR, MODERATOR, None),
    "army": ("{game}/army", ANYONE, ANYONE, None),
    "share-ruling": ("{game}/rulings/attack/share", ANYONE),
    "embedded-ruling": ("{game}/rulings/attack/embed", ANYONE),
    "share-widget": ("{game}/resolve/table/share", ANYONE, ANYONE, None),
    "embedded-widget": ("{game}/resolve/charge/embed?spd={attack}", ANYONE),
    "export-rulings": ("{game}/rulings.csv", ANYONE),
    "import-rulings": ("{game}/import-rulings", MODERATOR, MODERATOR, None),
    "old-address": ("/wiki/Main_Page", ANYONE),
    "keep": ("{game}/keep", ANYONE),
    "pack": ("{game}/pack?brief", ANYONE),
    "pack-file": ("{pack_file}", ANYONE),
    "offline-runtime": ("{runtime_file}", ANYONE),
    "service-worker": ("/service-worker.js", ANYONE),
    "manifest": ("/manifest.webmanifest", ANYONE),
    "robots": ("/robots.txt", ANYONE),
    "sitemap": ("/sitemap.xml", ANYONE),
    "openapi-view": ("/api/v1/docs", ANYONE),
    "profiles": ("{game}/profiles?q=alert", ANYONE),
    "export-profiles": ("{game}/profiles.csv", MODERATOR),
    "import-profiles": ("{game}/import-profiles", MODERATOR, MODERATOR, None),
    "abilities": ("{game}/abilities?q={attack}", ANYONE),
    "ability": ("{game}/abilities/ghostly", ANYONE),
    "list_profiles": ("/api/v1{game}/profiles?q=alert", ANYONE),
    "list_abilities": ("/api/v1{game}/abilities", ANYONE),
    "rules": ("{game}/rules", ANYONE),
    "rule": ("{game}/rules/falls-short", ANYONE),
    "rulebooks": ("{game}/rulebooks", ANYONE),
    "rulebook-feed": ("{game}/rulebooks.atom", ANYONE),
    "rulebook": ("{game}/rulebooks/1", ANYONE),
    "add-ability": ("{game}/add-ability", CONTRIBUTOR, CONTRIBUTOR, {"name": "Zephyr"}),
    "edit-ability": ("{game}/abilities/parry/edit", CONTRIBUTOR, CONTRIBUTOR, {"remove": ""}),
    "drafts": ("{game}/drafts", CONTRIBUTOR, CONTRIBUTOR, {}),
    "save-example": ("{game}/drafts/examples", None, CONTRIBUTOR, {"situation": "charge?gap=3"}),
    "take-parent-changes": ("{game}/drafts/from-parent", None, MODERATOR, None),
    "draft": ("{draft}", MODERATOR, MODERATOR, {}),
    "draft-example": ("{draft}/examples", None, MODERATOR, {"situation": "charge?gap=3"}),
    "draft-text": ("{draft}/text", MODERATOR, MODERATOR, {"body": "a: b", "version": 2}),
    "draft-review": ("{draft}/review", MODERATOR, MODERATOR, {"propose": "", "note": "x"}),
    "draft-try": ("{draft}/try/charge", MODERATOR),
    "draft-item": (
        "{draft}/rules/edit?name=falls-short",
        MODERATOR,
        MODERATOR,
        {"remove": "", "version": 2},
    ),
    "set-up-game": ("{game}/set-up", MODERATOR, MODERATOR, None),
    "game-settings": ("{game}/settings", MODERATOR, MODERATOR, {"name": "N"}),
    "new-game": ("/new-game", ANY_MODERATOR, ANY_MODERATOR, {"name": "N", "slug": "n"}),
    "starter": ("/starter-content", ANY_MODERATOR, ANY_MODERATOR, None),
    "job": ("{job}", MODERATOR, MODERATOR, {}),
    "rows-to-mend": ("{job}/rows-to-mend.csv", MODERATOR),
    "help": ("/help/rule-language", ANYONE),
    "categories": ("{game}/categories", ANYONE),
    "wanted": ("{game}/wanted", ANYONE),
    "superseded": ("{game}/superseded", ANYONE),
    "create": (
        "{game}/new?title={attack}",
        CONTRIBUTOR,
        CONTRIBUTOR,
        {"title": "N", "kind": "guide", "body": "x"},
    ),
    "preview": ("{game}/preview", None, CONTRIBUTOR, None),
    "picker": ("{game}/picker?q=alert", CONTRIBUTOR),
    "upload": (
        "{game}/uploads",
        CONTRIBUTOR,
        CONTRIBUTOR,
        lambda: {"image": image_file(size=(3, 3))},
    ),
    "remove-upload": ("{game}/uploads/{upload.pk}/remove", None, MODERATOR, {}),
    "deleted": ("{game}/deleted", MODERATOR),
    "restore": ("{game}/deleted/{deleted}", MODERATOR, MODERATOR, {"title": "Back"}),
    "replace": ("{game}/replace?find=alert&put={attack}", MODERATOR, MODERATOR, None),
    "shorthand": ("{game}/shorthand", MODERATOR, MODERATOR, {"body": "a = b"}),
    "search": ("/search?q=spd 6, 9, alert script {attack}", ANYONE),
    "count-missed-search": ("/search/missed", None, ANYONE, None),
    "missed-searches": ("{game}/missed-searches", MODERATOR, MODERATOR, None),
    "ask-the-judges": (
        "/ask-the-judges?q={attack}",
        UNBLOCKED,
        UNBLOCKED,
        {"game": "warmachine-mk3", "q": "Why?"},
    ),
    "image": ("/uploads/{upload.file}", ANYONE),
    "changes": ("/changes", ANYONE),
    "feed": ("/changes.atom", ANYONE),
    "log": ("/log", ANYONE),
    "hide-change": ("/log/{change}/hide", MODERATOR, MODERATOR, {}),
    "watchlist": ("/watchlist", SIGNED_IN),
    "review": ("/review", ANY_MODERATOR),
    "proposal": ("{proposal}", MODERATOR, MODERATOR, {"approve": ""}),
    "reports": ("/reports", ANY_MODERATOR),
    "report": ("{report}", ANYONE, MODERATOR, {"body": "No."}),
    "people": ("/people", ANY_MODERATOR),
    "new-person": ("/people/new", ADMIN, ADMIN, None),
    "person": ("/people/{author}", ANYONE),
    "block": ("/people/{author}/block", ANY_MODERATOR, ANY_MODERATOR, {}),
    "role": ("/people/{author}/role", ADMIN, ADMIN, {"role": "trusted"}),
    "reset-link": ("/people/{author}/reset", ADMIN, ADMIN, {}),
    "settings": ("/settings", ADMIN, ADMIN, {"name": "N", "home_heading": "H"}),
    "account": ("/account", SIGNED_IN, SIGNED_IN, {}),
    "password": ("/account/password", SIGNED_IN, SIGNED_IN, PASSWORDS | {"old_password": PASSWORD}),
    "send-confirmation": ("/account/confirm", None, SIGNED_IN, None),
    "confirm-address": ("{confirmation}", ANYONE, ANYONE, {}),
    "sign-up": ("/sign-up", ANYONE, ANYONE, PASSWORDS | {"username": "new", "answer": "a"}),
    "sign-in": (
        "/sign-in?next={attack}",
        ANYONE,
        ANYONE,
        {"username": "author", "password": PASSWORD},
    ),
    "sign-out": ("/sign-out", None, ANYONE, None),
    "reset": ("/reset", ANYONE, ANYONE, None),
    "reset-confirm": ("{reset}", ANYONE, ANYONE, PASSWORDS),
    "first-administrator": ("/setup/token", ANYONE, ANYONE, PASSWORDS | {"username": "first"}),
    "openapi-json": ("/api/v1/openapi.json", ANYONE),
    "list_games": ("/api/v1/games", ANYONE),
    "describe_game": ("/api/v1{game}", ANYONE),
    "list_articles": ("/api/v1{game}/articles", ANYONE),
    "search_site": ("/api/v1/search?q=alert", ANYONE),
    "resolve": ("/api/v1{game}/resolve", None, ANYONE, None),
    "ask_in_words": ("/api/v1/ask?q=spd 6 {attack}", ANYONE),
    "api-root": ("/api/v1/", ANYONE),
}


def a_pack_file():
    """The address of a file in a pack. Building a real one would slow every test that is here."""
    game = Game.objects.get(slug="kill-team-2024")
    version = read_state(game).version
    pack_folder(game, version).mkdir(parents=True, exist_ok=True)
    url = f"/games/{game.slug}/pack/{version}/{'0' * 32}"
    return write_compressed(pack_folder(game, version) / ("0" * 32), b"[]", url).url


def hostile_site(moderator, administrator):
    """Adds one of each kind of thing, with an attack for every text."""
    author, body = (
        signed_in("author", Role.CONTRIBUTOR),
        f"# {ATTACK}\n\n{ATTACK} [[{TITLE} 2]] [[Category:{TITLE}]]",
    )
    page = write(administrator, TITLE, body, lead=ATTACK, summary=ATTACK)
    edit(
        administrator,
        TITLE,
        f"{body} [[{TITLE}]]\n\n{ATTACK} {{{{cite attack}}}}",
        lead=ATTACK,
        summary=ATTACK,
    )
    details = dict.fromkeys(["body", "source", "ruled_by", "quotation", "prose_only"], ATTACK)
    ruling = {"title": f"{TITLE} 3", "id": "attack", "authority": "errata", "superseded_by": "drag"}
    administrator.post(f"{WARMACHINE}/new?kind=ruling", details | ruling)
    doomed = write(administrator, f"{TITLE} 4", body)
    deleted = article(f"{TITLE} 4").pk
    administrator.post(f"{doomed}/delete", {"reason": ATTACK})
    texts = ["home_heading", "home_text", "licence", "question"]
    administrator.post(
        "/settings", dict.fromkeys(texts, ATTACK) | {"name": TITLE, "answers": "a", "is_open": "on"}
    )
    administrator.post(f"{page}/watch")
    author.post(f"{page}/discussion", {"body": ATTACK})
    author.post(f"{WARMACHINE}/uploads", {"image": image_file(), "description": ATTACK})
    record_names(article(TITLE).game, "asker", [TITLE, "Fog"], "127.0.0.1")
    record_miss(article(TITLE).game, ATTACK, "127.0.0.1")
    SetupToken.objects.create(digest=digest_token("token"))
    draft = Drafting(author)
    draft.item("rules", "falls-short", because=TITLE)
    sheet = RulingSource("A,b\n", Columns(",", 0, ["title", "body"]))
    job = start_import(article(TITLE).game, administrator.user, sheet, refused=ATTACK)
    job.error = ATTACK
    job.save()
    runtime_file = install_a_runtime()
    return SimpleNamespace(
        runtime_file=runtime_file,
        pack_file=a_pack_file(),
        job=job.get_absolute_url(),
        draft=draft.url,
        clients={"moderator": moderator, "admin": administrator},
        game=WARMACHINE,
        page=page,
        attack=TITLE,
        deleted=deleted,
        change=article(TITLE).changes.last().pk,
        author=author.user.pk,
        comment=author.user.comments.get().pk,
        upload=Upload.objects.get(),
        proposal=edit(author, TITLE, f"{ATTACK} again", summary=ATTACK).url,
        report=author.post(f"{WARMACHINE}/resolve/charge/report?gap={TITLE}", {"body": ATTACK}).url,
        confirmation=confirmation_path(author.user),
        reset=reset_path(author.user),
    )
