"""Sheets as judges keep them: a card, a question, an answer, a date and a link."""

import pytest

from tests.support.sheets import import_sheet, preview, problems, save, send_again
from tests.support.site import WARMACHINE, article, edit, search, words
from wiki.articles.models import Article
from wiki.transfer.spreadsheets.guessing import guess_columns

LONG_START = "If my Reed Walker starts its move in the marsh " + "and goes on wading " * 10


def titles(page):
    return [row.title for row in page.context["changed"]]


def ruling_page(client, title):
    return client.get(article(title).get_absolute_url())


@pytest.mark.parametrize(
    ("text", "names", "heading_row", "is_plain"),
    [
        ("Q,A\nWade?,No.\n", ["question", "answer"], 1, True),
        ("Fragen;Antworten\nWaten?;Nein.\n", ["question", "answer"], 1, True),
        ("Question,Official Answer\nWade?,No.\n", ["question", "answer"], 1, True),
        ("Name,Question,Answer\nElk,Wade?,No.\n", ["about", "question", "answer"], 1, True),
        ("Name,Ruling\nWading,No.\nDiving,No.\n", ["title", "answer"], 1, True),
        ("Name,Ruling\nElk,It wades.\nElk,It dives.\n", ["about", "answer"], 1, True),
        ("ID,Unit,Ruling,Date of ruling\n1,Elk,No.,\n", ["", "about", "answer", "from"], 1, True),
        ("Id,Answer\n7,No.\n", ["id", "answer"], 1, True),
        ("Id,Name,Text\n7,,No.\n", ["id", "title", "body"], 1, True),
        ("Title,End date,Review date\nWading,,\n", ["title", "until", ""], 1, True),
        ("Title,Notes\nWading,Check this.\n", ["title", ""], 1, True),
        ("Title\nElks wade\nElks dive\n", ["title"], 1, True),
        ("Card,Model,Ruling\nElk,Stag,No.\n", ["about", "", "answer"], 1, False),
        ("Karta,Pytanie,Odp\nElk,Wade?,No.\n", ["about", "question", "answer"], 1, False),
        ("Elk,Can it wade?,No.\nOx,Can it dive?,Yes.", ["about", "question", "answer"], 0, False),
        (
            "1\tElk\tIt wades, slowly.\t2024-03-01\thttps://example.org/a\n"
            "2\tOx\tIt dives, once.\t2024-03-02\tSpring notes\n",
            ["", "about", "answer", "from", "source_url"],
            0,
            False,
        ),
    ],
)
def test_the_first_guess(text, names, heading_row, is_plain):
    guess = guess_columns(text)
    assert (guess.columns.names, guess.columns.heading_row) == (names, heading_row)
    assert guess.is_plain == is_plain


def test_the_moderator_can_say_what_each_column_is(moderator):
    page = preview(moderator, "Elk,No,Slowly\nOx,Yes,Once\n")
    assert "this is a guess" in words(page)
    page = send_again(moderator, page, heading_row=0, column=["about", "answer", "answer"])
    assert "this is a guess" not in words(page)
    save(moderator, page)
    assert article("Elk: No Slowly").body == "No\n\nSlowly"


def test_columns_that_cannot_be_are_refused_beside_the_same_choices(moderator):
    page = send_again(moderator, preview(moderator, "Q,A\nWade?,No.\n"), column=["title"] * 2)
    assert "Only one column can be “Title”" in words(page)
    assert titles(send_again(moderator, page, column=["question", "answer"])) == ["Wade?"]


def test_a_card_tells_questions_apart_and_a_blank_card_is_the_one_above(moderator):
    sheet = "Card,Question,Answer\nElk,Wade?,No.\nditto,Dive?,No.\nMusk Ox,,\n,Wade?,Yes.\n"
    assert titles(preview(moderator, sheet)) == ["Elk: Wade?", "Elk: Dive?", "Musk Ox: Wade?"]
    import_sheet(moderator, sheet)
    assert sorted(search(moderator, "Elk")) == ["elk-dive", "elk-wade"]
    assert titles(preview(moderator, sheet.replace("Yes.", "Twice."))) == ["Musk Ox: Wade?"]


@pytest.mark.parametrize(
    ("card", "path"), [("storm lances", "/storm-lances"), ("PATHFINDER", "/abilities/pathfinder")]
)
def test_a_ruling_and_its_profile_or_ability_lead_to_each_other(moderator, card, path):
    import_sheet(moderator, f"Card,Ruling\n{card},It may wade.\nElk,It may dive.\n")
    [(_, url)] = ruling_page(moderator, f"{card}: It may wade.").context["subject_links"]
    assert url.endswith(path)
    assert "It may wade." in words(moderator.get(url))
    assert "It may dive." not in words(moderator.get(url))


def test_an_export_keeps_each_rulings_own_card(moderator):
    import_sheet(moderator, "Card,Ruling\nAardvark,It may wade.\n")
    page = preview(moderator, moderator.get(f"{WARMACHINE}/rulings.csv").content)
    assert (titles(page), problems(page)) == ([], [])


def test_a_question_that_is_no_title_is_kept_whole_and_found_again(moderator):
    questions = ["Is Elk [Elite] #2?", f"{LONG_START}does it sink?", f"{LONG_START}does it swim?"]
    sheet = "Question,Answer\n" + "".join(f"{question},Yes.\n" for question in questions)
    made = titles(preview(moderator, sheet))
    import_sheet(moderator, sheet)
    for title, question in zip(made, questions, strict=True):
        assert len(title) <= 105
        assert f"{question} Yes." in words(ruling_page(moderator, title))
    moderator.post(article(made[1]).url("rename"), {"title": "Sinking"})
    page = preview(moderator, sheet)
    assert (article("Sinking").is_live, titles(page), problems(page)) == (True, [], [])


@pytest.mark.parametrize(
    "answer", ["# of models counts", "*Both* do_so_", "1. Move", "<b>[x]</b>", "a \\* &amp;"]
)
def test_an_answer_stays_text(moderator, answer):
    import_sheet(moderator, f"Question,Answer\nWade?,{answer}\n")
    assert f"{answer} Authority" in words(ruling_page(moderator, "Wade?"))


@pytest.mark.parametrize("heading", ["Answer", "Text"])
def test_lines_and_links_are_kept(moderator, heading):
    answer = "It wades.\nThen see https://example.org/a_(b)."
    import_sheet(moderator, f'Question,{heading},Source\nWade?,"{answer}",https://example.org/t\n')
    html = ruling_page(moderator, "Wade?").text
    assert 'It wades.<br>\nThen see <a href="https://example.org/a_(b)">' in html
    assert '<a href="https://example.org/t"' in html


def test_words_in_the_link_column_are_the_source(moderator):
    import_sheet(moderator, "Q,A,Link\nWade?,No.,Spring notes\n")
    assert article("Wade?").ruling.source == "Spring notes"


def test_one_clear_date_settles_the_order_of_the_rest(moderator):
    sheet = "Q,A,Date\nWade?,No.,03/04/2021\nDive?,No.,04/25/2021\n"
    assert len(problems(preview(moderator, sheet + "Fly?,No.,25/04/2021\n"))) == 1
    import_sheet(moderator, sheet)
    assert article("Wade?").current.details["from"] == "2021-03-04"


def test_good_rows_are_saved_and_bad_ones_come_back_ready_to_mend(moderator):
    sheet = "Card,Q,A,Date,Seen by\nElk,Wade?,No.,,\n,Dive?,=No,soon,Two judges\n,Fly?,,,\n"
    page = preview(moderator, sheet)
    assert save(moderator, page).status_code == 200
    done = send_again(moderator, page, save_good=page.context["seen"])
    assert "Rulings saved: 1." in words(done)
    handed_back = moderator.get(f"{done.context['job'].get_absolute_url()}/rows-to-mend.csv")
    text = handed_back.content.decode("utf-8-sig")
    assert '"Elk","Dive?","\'=No","soon","Two judges"' in text
    assert "Row 4: The question has no answer." in text
    assert titles(preview(moderator, text.replace('"soon"', '""'))) == ["Elk: Dive?"]


def test_a_row_whose_successor_is_refused_is_not_saved(moderator):
    page = preview(moderator, "Title,Date,Superseded by\nZa,,Zb\nZb,,Zc\nZc,soon,\nZd,,\n")
    send_again(moderator, page, save_good=page.context["seen"])
    assert [each.title for each in Article.objects.filter(title__regex="^Z.$")] == ["Zd"]


def exported(client, *, with_revision=True):
    text = client.get(f"{WARMACHINE}/rulings.csv").content.decode("utf-8-sig")
    return text if with_revision else text.replace('"Revision"', '"Notes"')


@pytest.mark.parametrize("with_revision", [True, False])
@pytest.mark.parametrize(
    "change", [{"body": "It may."}, {"body": "No.", "superseded_by": "failed-charge"}]
)
def test_an_old_export_is_a_conflict(moderator, change, with_revision):
    import_sheet(moderator, "Q,A,Source\nWade?,No.,Spring notes\n")
    old = exported(moderator, with_revision=with_revision)
    edit(moderator, "Wade?", **change)
    for text in (old, old.replace("Spring notes", "Summer notes")):
        page = preview(moderator, text)
        [problem] = problems(page)
        assert (titles(page), problem.startswith("Conflict")) == ([], True)


def test_a_conflict_can_be_overruled_as_its_message_says(moderator):
    import_sheet(moderator, "Q,A\nWade?,No.\n")
    edit(moderator, "Wade?", "It may.")
    assert "give the row 2 in a column" in problems(preview(moderator, "Q,A\nWade?,No.\n"))[0]
    import_sheet(moderator, "Q,A,Revision\nWade?,No.,2\n")
    assert article("Wade?").body == "No."


def test_an_export_saved_as_windows_1252_changes_nothing(moderator):
    page = preview(moderator, exported(moderator).encode("cp1252", errors="replace"))
    assert titles(page) == []
    assert all("Windows-1252" in problem for problem in problems(page))
    assert "It has “?” in place of ″" in words(page)


def test_a_sheet_of_titles_goes_on_naming_its_rulings(moderator):
    text, link = "**Yes**, see [[Charges]].", "https://example.org/a?x[]=1!"
    import_sheet(moderator, "Title,Text\nWading,No.\n")
    import_sheet(moderator, f'Title,Ruling,Model,Link\nWading,"{text}",Elk,{link}\n')
    assert (article("Wading").body, article("Wading").ruling.source_url) == (text, link)


def test_a_form_that_does_not_send_the_card_keeps_it(moderator):
    import_sheet(moderator, "Card,Q,A\nElk,Wade?,No.\n")
    form = {"base": 1, "body": "Yes.", "authority": "community", "source": "A judge"}
    moderator.post(article("Elk: Wade?").url("edit"), form)
    assert article("Elk: Wade?").current.details["about"] == "Elk"
    edit(moderator, "Elk: Wade?", "Yes.", about="")
    assert "about" not in article("Elk: Wade?").current.details
