import pytest
from django_tasks_db.models import DBTaskResult

from tests.support.site import WARMACHINE, article, edit, words, write
from tests.support.tasks import calls, note, run_retries
from wiki.accounts.models import Role, User
from wiki.articles.models import Article, Revision
from wiki.jobs import sheet_import
from wiki.jobs.batches import OvertakenError
from wiki.jobs.models import Item, Job
from wiki.tasks.queue import run_due_tasks, run_next_task
from wiki.views.transfer import sheet_pages

IMPORT = f"{WARMACHINE}/import-rulings"
SHEET = "Title,Text\nZed one,a\nZed two,b\nZed three,c\n"


def saved():
    return Revision.objects.filter(title__startswith="Zed").count()


def previewed(client, sheet=SHEET):
    url = client.post(IMPORT, {"sheet": sheet}).url
    run_due_tasks()
    return client.get(url)


def half_saved(client, sheet=SHEET):
    """Confirms a sheet, saves its first row, and returns the job's address."""
    digest = previewed(client, sheet).context["seen"]
    url = client.post(IMPORT, {"sheet": sheet, "save": digest}).url
    while not saved():
        assert run_next_task("test")
    return url


def test_a_long_preview_shows_its_progress_and_then_comes_in_pages(moderator, monkeypatch):
    monkeypatch.setattr(sheet_pages, "_ROWS_A_PAGE", 2)
    url = moderator.post(IMPORT, {"sheet": SHEET}).url
    page = moderator.get(url)
    assert "Checking the rows: 1 of 3" in words(page)
    assert 'http-equiv="refresh"' in page.text
    run_due_tasks()
    assert "Save 3 rulings" in words(moderator.get(url))
    assert "new: Zed three" not in words(moderator.get(url))
    assert "new: Zed three" in words(moderator.get(f"{url}?page=2"))
    assert saved() == 0


def test_a_long_import_shows_its_progress_and_then_its_result(moderator):
    url = half_saved(moderator)
    assert "Saving the rulings: 1 of 3" in words(moderator.get(url))
    assert url in moderator.get(IMPORT).text
    run_due_tasks()
    assert "Rulings saved: 3." in words(moderator.get(url, follow=True))
    assert article("Zed three").current.author == moderator.user
    assert not Item.objects.exists()
    assert not DBTaskResult.objects.exists()


def test_other_tasks_go_ahead_of_an_import(moderator):
    half_saved(moderator)
    calls.clear()
    note.enqueue("mail")
    run_next_task("test")
    assert calls == ["mail"]


def test_a_batch_that_two_processes_try_is_done_once(moderator):
    half_saved(moderator)
    mine = Job.objects.get()
    sheet_import.save_batch(Job.objects.get())
    with pytest.raises(OvertakenError):
        sheet_import.save_batch(mine)
    run_due_tasks()
    assert saved() == 3


def test_an_import_resumes_after_a_fault(moderator, monkeypatch):
    half_saved(moderator)
    with monkeypatch.context() as patch:
        patch.setattr(sheet_import, "finish", None)
        run_due_tasks()
    assert saved() == 2
    run_retries()
    assert saved() == 3


def test_a_lasting_fault_stops_an_import_and_trying_again_previews_the_rest(moderator, monkeypatch):
    url = half_saved(moderator)
    with monkeypatch.context() as patch:
        patch.setattr(sheet_import, "save_row", None)
        for _ in range(3):
            run_retries()
    page = moderator.get(url)
    assert "Something went wrong on the server" in words(page)
    assert "Rulings saved: 1 of 3" in words(page)
    assert 'http-equiv="refresh"' not in page.text
    url = moderator.post(url).url
    run_due_tasks()
    assert "To add or change: 2. Unchanged: 1." in words(moderator.get(url))


def test_an_edit_made_during_an_import_is_not_overwritten(moderator):
    title = "A failed charge ends the activation"
    url = half_saved(moderator, f"Title,Text\nZed one,a\n{title},From the sheet.\n")
    edit(moderator, title, "From the editor.")
    run_due_tasks()
    assert "Row 3 clashes" in words(moderator.get(url))
    assert article(title).body == "From the editor."


def test_a_title_taken_during_an_import_stops_it(moderator):
    url = half_saved(moderator)
    write(moderator, "Zed two", "Mine.")
    run_due_tasks()
    assert "Row 3 clashes" in words(moderator.get(url))
    assert not Article.objects.filter(title="Zed three").exists()


@pytest.mark.parametrize("change", [{"is_blocked": True}, {"role": Role.TRUSTED}])
def test_an_import_stops_when_its_moderator_loses_the_right(moderator, change):
    url = half_saved(moderator)
    User.objects.filter(pk=moderator.user.pk).update(**change)
    run_due_tasks()
    assert saved() == 1
    assert "no longer a moderator" in words(moderator.get(url))
    assert moderator.post(url).status_code == 403


def test_a_cell_with_a_nul_is_no_server_error(moderator, tmp_path):
    file = tmp_path / "rulings.csv"
    file.write_text(SHEET * 200 + "Zed four,a\0b\n")
    with file.open("rb") as upload:
        assert moderator.post(IMPORT, {"file": upload}, follow=True).status_code == 200
