from wiki.drafts.merging import merge_documents


def with_rule(rule_id):
    return {"rules": [{"id": rule_id, "finding": "distance", "add": "3"}]}


def test_a_rule_that_both_sides_renamed_is_a_clash_and_not_two_rules():
    documents = [with_rule(rule_id) for rule_id in ("old", "mine", "theirs")]
    [clash] = merge_documents(*documents, {}).clashes
    for side in ("mine", "theirs"):
        assert merge_documents(*documents, {clash.label: side}) == (with_rule(side), [])


def test_a_rule_that_both_sides_added_is_added_once():
    assert merge_documents({}, with_rule("new"), with_rule("new"), {}) == (with_rule("new"), [])


def test_reordered_choices_stay_reordered():
    base = {"facts": {"size": {"choices": {"small": "Small", "large": "Large"}}}}
    reordered = {"facts": {"size": {"choices": {"large": "Large", "small": "Small"}}}}
    for mine, theirs in [(reordered, base), (base, reordered)]:
        document = merge_documents(base, mine, theirs, {}).document
        assert list(document["facts"]["size"]["choices"]) == ["large", "small"]


def test_a_side_wins_only_the_key_that_clashes_and_both_keep_their_citations():
    rule = {"id": "r", "then": "1", "when": "a", "because": "Old.", "cites": ["core", "gone"]}
    base = {"rules": [rule]}
    mine = {"rules": [rule | {"then": "2", "when": "b", "cites": ["core", "gone", "mine"]}]}
    theirs = {"rules": [rule | {"then": "3", "because": "New.", "cites": ["core", "theirs"]}]}
    [clash] = merge_documents(base, mine, theirs, {}).clashes
    marked = [span.text for passage in clash.passages for span in passage if span.kind == "added"]
    assert [text.strip("'\"") for text in marked] == ["2"]

    shared = {"id": "r", "when": "b", "because": "New.", "cites": ["core", "mine", "theirs"]}
    for side, then in (("mine", "2"), ("theirs", "3")):
        merged = merge_documents(base, mine, theirs, {clash.label: side}).document
        assert merged == {"rules": [shared | {"then": then}]}
