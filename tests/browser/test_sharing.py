from functools import partial
from http.server import SimpleHTTPRequestHandler, ThreadingHTTPServer
from io import BytesIO
from threading import Thread

import pytest
import zxingcpp
from PIL import Image
from playwright.sync_api import expect

from tests.browser.test_accessibility import assert_accessible
from tests.support.site import WARMACHINE

CHARGE = f"{WARMACHINE}/resolve/charge?spd=6&melee_range=1&gap=9"


@pytest.fixture
def other_site(tmp_path):
    handler = partial(SimpleHTTPRequestHandler, directory=tmp_path)
    with ThreadingHTTPServer(("127.0.0.1", 0), handler) as server:
        Thread(target=server.serve_forever).start()
        yield f"http://localhost:{server.server_port}/"
        server.shutdown()


def test_an_embed_works_on_another_site_and_fits_itself(visit, site, other_site, tmp_path):
    page = visit(CHARGE)
    page.get_by_role("link", name="Share").click()
    assert_accessible(page)
    snippet = page.get_by_label("For another site").input_value()
    ordinary = f'<iframe id="ordinary" src="{site}{CHARGE}"></iframe>'
    (tmp_path / "index.html").write_text(f"<!doctype html>{snippet}{ordinary}")
    host = visit(other_site)
    frame, embed = host.locator("[data-chargewiki]"), host.frame_locator("[data-chargewiki]")
    embed.get_by_label("Gap", exact=True).fill("11")
    expect(embed.locator(".headline")).to_contain_text("fails")
    embed.get_by_text("Step by step").click()
    height = embed.locator("body").evaluate("e => Math.ceil(e.getBoundingClientRect().height)")
    expect(frame).to_have_css("height", f"{height}px")
    expect(host.frame_locator("#ordinary").locator(".headline")).to_have_count(0)
    assert host.context.cookies() == []


@pytest.mark.parametrize("path", [CHARGE, f"{WARMACHINE}/resolve/table"])
def test_the_qr_code_leads_to_the_same_verdict(visit, path):
    page = visit(path, color_scheme="dark")
    verdict = page.locator(".headline").inner_text()
    page.get_by_text("Share", exact=True).click()
    (code,) = zxingcpp.read_barcodes(Image.open(BytesIO(page.locator(".qr-code").screenshot())))
    expect(visit(code.text).locator(".headline")).to_have_text(verdict)


def test_the_api_can_be_tried_in_its_docs_and_from_another_site(visit, site, other_site):
    page = visit("/api/v1/docs#/default/list_games", viewport={"width": 1280, "height": 900})
    page.get_by_role("button", name="Execute").click()
    expect(page.locator(".live-responses-table")).to_contain_text("warmachine-mk3")
    asking = """url => fetch(url, {method: "POST", headers: {"Content-Type": "application/json"},
        body: '{"situation": {}}'}).then(reply => reply.json())"""
    reply = visit(other_site).evaluate(asking, f"{site}/api/v1{WARMACHINE}/resolve")
    assert reply["rulebook"] == 1


def test_printing_opens_every_box_and_leaves_out_the_tools(visit):
    page = visit(f"{WARMACHINE}/articles/assault")
    page.emulate_media(media="print")
    assert page.locator(".include-body").first.evaluate("e => e.checkVisibility()")
    expect(page.get_by_role("link", name="History")).to_be_hidden()
