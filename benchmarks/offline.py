"""Measures a kept game on a phone: its download, its start, and its verdicts beside the site's.

python -m benchmarks.offline WORK
"""

import shutil
import statistics
import sys
import time
from pathlib import Path

from playwright.sync_api import BrowserContext, BrowserType, Page, expect, sync_playwright

from benchmarks.measuring import print_row
from benchmarks.servers import run_command, serving

_GAME = "/games/warmachine-mk3"
_CHARGE = f"{_GAME}/resolve/charge?spd=6&melee_range=1&gap=9"
_TABLE = f"{_GAME}/resolve/table"
# "Slow 4G", as Chromium's developer tools set it. The rates are bytes a second.
_SLOW_4G = {
    "offline": False,
    "latency": 562.5,
    "downloadThroughput": 180_000,
    "uploadThroughput": 84_375,
}
_CHANGES = 20
_STARTS = 3
_PATIENCE_MS = 300_000

# Changes a number, and gives the milliseconds until the new verdict has been painted.
_TIME_A_CHANGE = """([name, value]) => new Promise((resolve) => {
  const widget = document.querySelector("form.widget");
  const start = performance.now();
  widget.addEventListener("widget:updated", () => {
    requestAnimationFrame(() => setTimeout(() => resolve(performance.now() - start)));
  }, { once: true });
  const input = widget.querySelector(`input[name=${name}]`);
  input.value = value;
  input.dispatchEvent(new Event("input", { bubbles: true }));
})"""
_DOWNLOAD_BYTES = """async () => {
  const { files } = await (await fetch("pack")).json();
  const total = (some) => some.reduce((sum, file) => sum + file.download, 0);
  return [total(files), total(files.filter(({ url }) => url.startsWith("/runtime/")))];
}"""


def measure(work: Path) -> None:
    data = work / "site-offline"
    profile = work / "phone"
    for folder in (data, profile):
        shutil.rmtree(folder, ignore_errors=True)
    run_command(data, "install-offline")
    with sync_playwright() as playwright:
        launcher = playwright.chromium
        with serving(data) as server, _open(launcher, profile, server.url) as phone:
            from_site = _time_changes(phone)
            _keep(phone.new_page())
            from_phone = _time_changes(phone)
        for work_name, ours in from_phone.items():
            theirs = from_site[work_name]
            figures = (f"{ours:.0f} ms", f"{theirs:.0f} ms", theirs / ours)
            print_row(f"{work_name}, kept, against slow 4G", *figures, "at least 5")
        starts = [_time_start(launcher, profile, server.url) for _ in range(_STARTS)]
    _print_figure(
        "The first verdict in a newly opened browser", f"{statistics.median(starts):.1f} s"
    )


def _open(launcher: BrowserType, profile: Path, url: str) -> BrowserContext:
    return launcher.launch_persistent_context(
        profile,
        executable_path=shutil.which("chromium"),
        base_url=url,
        viewport={"width": 390, "height": 664},
    )


def _print_figure(work: str, figure: str) -> None:
    print(f"| {work} | {figure} | | | |", flush=True)


def _keep(page: Page) -> None:
    status = page.locator(".keeping [role=status]")
    start = time.perf_counter()
    page.goto(f"{_GAME}/keep")
    expect(status).to_contain_text("MB.", timeout=_PATIENCE_MS)
    _print_figure("Building the pack", f"{time.perf_counter() - start:.0f} s")
    total, runtime = page.evaluate(_DOWNLOAD_BYTES)
    _print_figure("The download", f"{total / 1e6:.1f} MB, with {runtime / 1e6:.1f} MB of runtime")
    page.get_by_role("button", name="Keep this game").click()
    expect(status).to_contain_text("is kept", timeout=_PATIENCE_MS)
    usage = page.evaluate("async () => (await navigator.storage.estimate()).usage")
    _print_figure("Room on the phone", f"{usage / 1e6:.0f} MB")


def _time_changes(phone: BrowserContext) -> dict[str, float]:
    """The median for each kind of change, with the site reachable over slow 4G."""
    page = phone.new_page()
    medians = {}
    kinds = [("A changed gap", _CHARGE, "gap"), ("A changed SPD on the table", _TABLE, "spd")]
    for work, path, fact in kinds:
        page.goto(path, wait_until="networkidle")
        session = phone.new_cdp_session(page)
        session.send("Network.enable")
        session.send("Network.emulateNetworkConditions", _SLOW_4G)
        times = []
        for step in range(_CHANGES):
            page.wait_for_timeout(1500)  # As a player would, and the nearest change has come.
            times.append(page.evaluate(_TIME_A_CHANGE, [fact, str(4 + step / 4)]))
        medians[work] = statistics.median(times)
        session.detach()
    return medians


def _time_start(launcher: BrowserType, profile: Path, url: str) -> float:
    """The seconds from opening a link to its verdict, with the site stopped."""
    with _open(launcher, profile, url) as phone:
        page = phone.new_page()
        start = time.perf_counter()
        page.goto(_CHARGE)
        page.wait_for_function("() => !('hasQuery' in document.body.dataset)")
        return time.perf_counter() - start


if __name__ == "__main__":
    if len(sys.argv) != 2:
        sys.exit(__doc__)
    Path(sys.argv[1]).mkdir(parents=True, exist_ok=True)
    measure(Path(sys.argv[1]).resolve())
