"""Every route of the site. The addresses are public, and code refers to them only by name."""

from django.contrib.auth.views import LogoutView
from django.urls import URLPattern, URLResolver, include, path, re_path

from wiki.api.routes import api
from wiki.views import accounts, army, errors, jobs, offline, search
from wiki.views.articles import edit, history, lists, manage, picker, read, rulings, uploads
from wiki.views.community import changes, discussion, left_out, missed_searches, reports
from wiki.views.moderation import hiding, people, queue, replace
from wiki.views.profiles import lists as profile_lists
from wiki.views.profiles.ability_page import ability_page
from wiki.views.profiles.sheet import export_profiles, import_profiles
from wiki.views.rulebooks import (
    ability_form,
    draft_items,
    draft_review,
    drafts,
    games,
    parent_changes,
    rules,
    wizard,
)
from wiki.views.rulebooks.proposed_effects import proposed_effects
from wiki.views.site import app, manual, settings, sitemap, starter
from wiki.views.transfer import mediawiki_urls, spreadsheets
from wiki.views.widgets import share
from wiki.views.widgets.question import resolver_page

# Under /games/<game>/articles/<slug>/
_article_routes = [
    path("edit", edit.edit, name="edit"),
    path("history", history.history, name="history"),
    path("diff", history.diff, name="diff"),
    path("revisions/<int:number>", history.revision, name="revision"),
    path("revisions/<int:number>/revert", history.revert, name="revert"),
    path("revisions/<int:number>/hide", hiding.hide_revision, name="hide-revision"),
    path("links", lists.links_here, name="links-here"),
    path("discussion", discussion.discussion, name="discussion"),
    path("discussion/<int:pk>/hide", discussion.hide, name="hide-comment"),
    path("watch", changes.watch, name="watch"),
    path("rename", manage.rename, name="rename"),
    path("protect", manage.protect, name="protect"),
    path("delete", manage.delete, name="delete"),
]

# Under /games/<game>/
_game_routes: list[URLPattern | URLResolver] = [
    # Articles
    path("articles", lists.all_articles, name="articles"),
    path("articles/<str:slug>", read.article_page, name="article"),
    path("articles/<str:slug>/", include(_article_routes)),
    # Rulings, widgets, and sharing them
    path("rulings", rulings.ruling_list, name="rulings"),
    path("rulings.csv", spreadsheets.export_rulings, name="export-rulings"),
    path("import-rulings", spreadsheets.import_rulings, name="import-rulings"),
    path("rulings/<slug:key>", rulings.ruling_page, name="ruling"),
    path("resolve/<slug:question>", resolver_page, name="resolver"),
    path("rulings/<slug:key>/share", share.share_ruling, name="share-ruling"),
    path("rulings/<slug:key>/embed", share.embedded_ruling, name="embedded-ruling"),
    path("resolve/<slug:question>/share", share.share_widget, name="share-widget"),
    path("resolve/<slug:question>/embed", share.embedded_widget, name="embedded-widget"),
    path("resolve/<slug:question>/report", reports.new_report, name="new-report"),
    path("missed-searches", missed_searches.missed_searches, name="missed-searches"),
    path("left-out", left_out.left_out_page, name="left-out"),
    path("left-out/count", left_out.count_left_out, name="count-left-out"),
    path("proposed-effects", proposed_effects, name="proposed-effects"),
    path("army", army.army_page, name="army"),
    # Keeping the game on a phone
    path("keep", offline.keep_page, name="keep"),
    path("pack", offline.pack_index, name="pack"),
    re_path(
        r"^pack/(?P<version>[\w-]+)/(?P<name>[0-9a-f]{32})\Z", offline.pack_file, name="pack-file"
    ),
    # Profiles and abilities. A profile's own pages are an article's.
    path("profiles", profile_lists.profile_list, name="profiles"),
    path("profiles.csv", export_profiles, name="export-profiles"),
    path("import-profiles", import_profiles, name="import-profiles"),
    path("abilities", profile_lists.ability_list, name="abilities"),
    path("abilities/<str:id>", ability_page, name="ability"),
    # Published rulebooks
    path("rules", rules.rules, name="rules"),
    path("rules/<str:id>", rules.rule_page, name="rule"),
    path("rulebooks", rules.rulebooks, name="rulebooks"),
    path("rulebooks.atom", rules.rulebook_feed, name="rulebook-feed"),
    path("rulebooks/<int:number>", rules.rulebook, name="rulebook"),
    # Drafts of the next rulebook
    path("add-ability", ability_form.add_ability, name="add-ability"),
    path("abilities/<slug:id>/edit", ability_form.edit_ability, name="edit-ability"),
    path("set-up", wizard.set_up_page, name="set-up-game"),
    path("drafts", drafts.drafts, name="drafts"),
    path("drafts/examples", drafts.save_example, name="save-example"),
    path("drafts/from-parent", parent_changes.take_changes, name="take-parent-changes"),
    path("drafts/<int:pk>", drafts.draft_page, name="draft"),
    path("drafts/<int:pk>/examples", drafts.save_draft_example, name="draft-example"),
    path("drafts/<int:pk>/text", draft_items.text_page, name="draft-text"),
    path("drafts/<int:pk>/review", draft_review.review, name="draft-review"),
    path("drafts/<int:pk>/try/<slug:question>", drafts.try_page, name="draft-try"),
    path("drafts/<int:pk>/<slug:section>/edit", draft_items.item_page, name="draft-item"),
    # Lists made from links
    path("categories", lists.categories, name="categories"),
    path("wanted", lists.wanted, name="wanted"),
    path("superseded", lists.superseded, name="superseded"),
    # The editor and its images
    path("new", edit.create, name="create"),
    path("preview", edit.preview, name="preview"),
    path("picker", picker.picker, name="picker"),
    path("uploads", uploads.uploads, name="upload"),
    path("uploads/<int:pk>/remove", uploads.remove, name="remove-upload"),
    # Moderators' tools
    path("settings", games.game_settings, name="game-settings"),
    path("deleted", manage.deleted_articles, name="deleted"),
    path("deleted/<int:pk>", manage.restore_page, name="restore"),
    path("replace", replace.replace_page, name="replace"),
    path("shorthand", search.shorthand, name="shorthand"),
]

urlpatterns = [
    # Reading
    path("", read.home, name="home"),
    path("games/<slug:game>", read.game_page, name="game"),
    path("games/<slug:game>/", include(_game_routes)),
    path("help/<slug:name>", manual.manual, name="help"),
    path("search", search.search_page, name="search"),
    re_path(r"^uploads/(?P<file>[0-9a-f]{32}\.(?:png|jpg))\Z", uploads.image, name="image"),
    # Changes
    path("changes", changes.recent, name="changes"),
    path("changes.atom", changes.feed, name="feed"),
    path("log", changes.log, name="log"),
    path("log/<int:pk>/hide", hiding.hide_change, name="hide-change"),
    path("watchlist", changes.watchlist, name="watchlist"),
    # Moderation and administration
    path("review", queue.queue, name="review"),
    path("review/<int:pk>", queue.proposal_page, name="proposal"),
    path("search/missed", missed_searches.count_missed_search, name="count-missed-search"),
    path("ask-the-judges", reports.ask_the_judges, name="ask-the-judges"),
    path("reports", reports.report_list, name="reports"),
    path("reports/<slug:token>", reports.report_page, name="report"),
    path("people", people.people, name="people"),
    path("people/new", people.new_person, name="new-person"),
    path("people/<int:pk>", people.person, name="person"),
    path("people/<int:pk>/block", people.block, name="block"),
    path("people/<int:pk>/role", people.role, name="role"),
    path("people/<int:pk>/reset", people.reset_link, name="reset-link"),
    path("new-game", games.new_game, name="new-game"),
    path("starter-content", starter.starter_page, name="starter"),
    path("jobs/<int:pk>", jobs.job_page, name="job"),
    path("jobs/<int:pk>/rows-to-mend.csv", jobs.rows_to_mend, name="rows-to-mend"),
    path("settings", settings.site_settings, name="settings"),
    # Accounts
    path("account", accounts.account, name="account"),
    path("account/password", accounts.change_password, name="password"),
    path("account/confirm", accounts.send_confirmation, name="send-confirmation"),
    path("account/confirm/<int:pk>/<str:token>", accounts.confirm_address, name="confirm-address"),
    path("sign-up", accounts.sign_up, name="sign-up"),
    path("sign-in", accounts.SignInView.as_view(), name="sign-in"),
    path("sign-out", LogoutView.as_view(), name="sign-out"),
    path("reset", accounts.reset, name="reset"),
    path("reset/<int:pk>/<str:token>", accounts.reset_confirm, name="reset-confirm"),
    path("setup/<str:token>", accounts.first_administrator, name="first-administrator"),
    # Phones
    path("manifest.webmanifest", app.manifest, name="manifest"),
    path("service-worker.js", app.service_worker, name="service-worker"),
    path("runtime/<slug:id>/<str:name>", offline.runtime_file, name="offline-runtime"),
    # Search engines
    path("robots.txt", sitemap.robots, name="robots"),
    path("sitemap.xml", sitemap.sitemap, name="sitemap"),
    # The addresses of a MediaWiki site that was imported
    re_path(
        r"^(?:(?:w/|wiki/|mediawiki/)?index\.php|wiki)(?:/(?P<title>.*))?\Z",
        mediawiki_urls.redirect_mediawiki_url,
        name="old-address",
    ),
    path("api/v1/", api.urls),
]

handler400 = errors.bad_request
handler404 = errors.not_found
handler500 = errors.server_error
