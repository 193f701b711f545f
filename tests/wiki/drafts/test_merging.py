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
