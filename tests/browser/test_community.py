import re

from playwright.sync_api import expect

from tests.support.site import PASSWORD, WARMACHINE, image_file


def test_from_sign_up_to_proposal_to_approval_to_the_published_page(visit, sign_in):
    page = visit(f"{WARMACHINE}/articles/attack-and-damage-rolls")
    page.get_by_role("link", name="Edit", exact=True).click()
    page.get_by_role("link", name="Create an account").click()
    page.get_by_label("Name").fill("newcomer")
    page.get_by_label("Password", exact=True).fill(PASSWORD)
    page.get_by_label("Password confirmation").fill(PASSWORD)
    page.get_by_role("button", name="Create the account").click()
    text = page.get_by_label("Text", exact=True)
    text.fill(f"Zephyrlance first.\n\n{text.input_value()}")
    page.get_by_role("button", name="Propose").click()
    expect(page.get_by_role("status").first).to_contain_text("waiting for a moderator")

    reader = visit(f"{WARMACHINE}/articles/attack-and-damage-rolls")
    expect(reader.locator("article")).not_to_contain_text("Zephyrlance")
    review = sign_in("/review")
    review.get_by_role("link", name="Attack and damage rolls").click()
    expect(review.locator("ins")).to_contain_text("Zephyrlance first.")
    review.get_by_role("button", name="Approve").click()
    expect(review.locator("article")).to_contain_text("Zephyrlance first.")
    reader.reload()
    expect(reader.locator("article")).to_contain_text("Zephyrlance first.")


def test_search_answers_as_you_type_in_the_game_last_used(visit):
    page = visit("/games/wh40k-3e/articles/making-contact")
    page.goto("/search")
    expect(page.get_by_label("Game")).to_have_value("wh40k-3e")
    page.get_by_label("Words, or a question").press_sequentially("deep stri")
    expect(page.locator("#search--results li").first.locator("a mark")).to_contain_text(["Deep"])
    expect(page.get_by_role("status")).to_have_text(re.compile(r"\d+ results"))
    expect(page.get_by_label("Words, or a question")).to_be_focused()


def test_the_pickers_and_an_upload_insert_working_text(sign_in):
    page = sign_in(f"{WARMACHINE}/new")
    text, preview = (
        page.get_by_label("Text", exact=True),
        page.get_by_role("region", name="Preview"),
    )
    text.fill("See ")
    for button, words, pick in [
        ("Link", "cra", "Assault & CRA"),
        ("Citation", "lance", "Lance"),
        ("Widget", "or run", "May this"),
    ]:
        page.get_by_role("button", name=button, exact=True).click()
        page.get_by_role("dialog").get_by_label("Find").fill(words)
        page.get_by_role("dialog").get_by_role("button", name=pick).first.click()
    expect(text).to_have_value(
        re.compile(r"See \[\[Assault & CRA\]\]\{\{cite lance\}\}\n\n\{\{resolver declare")
    )
    expect(preview.locator(".headline")).to_have_text("It may charge, but not run.")
    chooser = page.locator("input[type=file]")
    chooser.set_input_files({"name": "notes.png", "mimeType": "image/png", "buffer": b"<html>"})
    expect(page.get_by_role("alert")).to_contain_text("not a whole PNG")
    chooser.set_input_files(
        {"name": "lane.png", "mimeType": "image/png", "buffer": image_file().read()}
    )
    expect(preview.get_by_role("img", name="lane")).to_have_js_property("naturalWidth", 8)


def test_text_survives_a_closed_tab_and_an_expired_sign_in_and_is_let_go_once_saved(sign_in):
    path = f"{WARMACHINE}/articles/assault-vs-countercharge/edit"
    first = sign_in(path)
    context = first.context
    first.get_by_label("Text", exact=True).fill("Unsaved words.")
    first.close()
    page = context.new_page()
    page.goto(path)
    text = page.get_by_label("Text", exact=True)
    expect(text).to_have_value("Unsaved words.")
    session = [cookie for cookie in context.cookies() if cookie["name"] == "sessionid"]
    context.clear_cookies(name="sessionid")
    page.get_by_role("button", name="Save").click()
    expect(page.locator("main")).to_contain_text("you are not signed in")
    expect(text).to_have_value("Unsaved words.")
    context.add_cookies(session)
    page.get_by_role("button", name="Save").click()
    expect(page.locator("article")).to_contain_text("Unsaved words.")
    page.goto(path)
    expect(page.get_by_text("has been brought back")).to_be_hidden()


def test_a_wrong_verdict_is_reported_with_what_was_typed(visit):
    page = visit(f"{WARMACHINE}/resolve/charge")
    page.get_by_label("Gap", exact=True).fill("2")
    expect(page.locator(".headline")).to_contain_text("not a charge attack")
    page.get_by_role("link", name="This verdict looks wrong").click()
    page.get_by_label("What should the verdict be").fill("It should be boosted.")
    page.get_by_role("button", name="Send the report").click()
    expect(page.get_by_label("Gap", exact=True)).to_have_value("2")
