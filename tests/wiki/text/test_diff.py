from wiki.text.diff import diff_words


def test_a_diff_marks_words_and_shows_only_what_is_near():
    old = "\n".join(["It moves more than 3 inches.", *"abcdefgh", "灰の道"])
    first, second = diff_words(old, old.replace("more than", "at least").replace("道", "山"))
    assert first[:3] == [("same", "It moves "), ("removed", "more than"), ("added", "at least")]
    assert [span for span in second if span.kind != "same"] == [("removed", "道"), ("added", "山")]
    assert "d" not in "".join(span.text for span in first + second)
