"""Drives a moderator's forms in a browser, by their labels."""

import os
from pathlib import Path

from playwright.sync_api import expect


def settle(page):
    """Waits until a live form has shown the replies to all that was entered."""
    expect(page.locator("[aria-busy=true]")).to_have_count(0, timeout=60_000)


def enter(page, answers):
    for label, value in answers.items():
        field = page.get_by_label(label, exact=True)
        if field.evaluate("field => field.matches('select')"):
            field.select_option(value)
        elif isinstance(value, bool):
            field.set_checked(value)
        else:
            field.fill(value)
            field.dispatch_event("change")
        settle(page)


def fill(page, **fields):
    enter(page, {label.replace("_", " "): value for label, value in fields.items()})


def press(page, name, role="button"):
    with page.expect_navigation():
        page.get_by_role(role, name=name, exact=True).first.click()


def add_game(page, **fields):
    page.goto("/new-game")
    fill(page, **fields)
    press(page, "Add it")
    page.wait_for_url("**/games/**", timeout=120_000)  # A copy shows its progress first.


def publish(page):
    page.get_by_label("What changes, and why?").fill("A test.")
    press(page, "Publish")
    expect(page.locator(".messages")).to_contain_text("is published")


def picture(page, name, first, last=None):
    """Saves the page from one element down to another, if MANUAL_PICTURES names a folder."""
    folder = os.environ.get("MANUAL_PICTURES")
    if not folder:
        return
    page.evaluate("document.activeElement.blur(); scrollTo(0, 0)")
    top = first.bounding_box()["y"] - 8
    end = (last or first).bounding_box()
    clip = {"x": 0, "y": top, "width": 390, "height": end["y"] + end["height"] + 8 - top}
    page.screenshot(path=Path(folder) / f"{name}.png", clip=clip, full_page=True)
