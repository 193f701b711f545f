import re

import pytest

from tests.support.site import write

HEADINGS = ["+1 to hit", "-1 to hit", "1.1 Move", "11 Move", "Moving on?"]
BODY = "\n\n".join(f"## {heading}" for heading in HEADINGS)


@pytest.mark.parametrize("title", ["", "Modifiers"])
def test_a_link_leads_to_the_heading_that_it_names(moderator, title):
    sections = ["+1 to hit", "−1 To_hit", "1.1 Move", "11 Move", "moving on"]
    links = " ".join(f"[[{title}#{section}|go]]" for section in sections)
    target = write(moderator, "Modifiers", BODY if title else f"{links}\n\n{BODY}")
    source = write(moderator, "Pointers", links) if title else target

    anchors = re.findall(r'<h2 id="([^"]+)"', moderator.get(target).text)
    assert anchors == ["1-to-hit", "1-to-hit-2", "11-move", "11-move-2", "moving-on"]
    assert re.findall(r'#([^"]+)">go<', moderator.get(source).text) == anchors
