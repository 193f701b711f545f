"""Turns wikitext's tables, headings, lists and quotes into HTML, as MediaWiki does."""

import re
from collections.abc import Callable
from dataclasses import dataclass
from itertools import takewhile

from wiki.mediawiki.wikitext.braces import attributes
from wiki.mediawiki.wikitext.html_tree import BLOCKS, TAGS

_TAG = re.compile(r"<(?:(/?)([a-zA-Z][\w-]{0,30})([\s/][^<>]{0,2000})?>)?")
_BLOCK_TAG = re.compile(rf"</?(?:{'|'.join(BLOCKS)})\b")
_HEADING = re.compile(r"^(={1,6})(.+)\1[ \t]*$", re.MULTILINE)
_QUOTES = re.compile(r"(''+)")
_LISTS = {"*": ("ul", "li"), "#": ("ol", "li"), ":": ("dl", "dd"), ";": ("dl", "dt")}
_BREAK = "<p></p>"


def known_tags(text: str, note: Callable[[str], None]) -> str:
    """Keeps the tags that MediaWiki allows, and makes any other `<` text."""

    def kept(match: re.Match[str]) -> str:
        name = (match[2] or "").lower()
        if name in TAGS:
            is_empty = (match[3] or "").endswith("/") and name in ("div", "span", "p")
            return f"<{match[1]}{name}{_kept(match[3] or '')}>" + f"</{name}>" * is_empty
        if name and (match[1] or (match[3] or "").endswith("/")):
            note(f"<{name}> was not converted, and is shown as written")
        return "&lt;" + match[0][1:]

    return _TAG.sub(kept, text)


def _kept(written: str) -> str:
    given = attributes(written) if written else {}
    kept = [
        f"{name}={int(given[name])}"
        for name in ("colspan", "rowspan", "start", "value")
        if re.fullmatch(r"[0-9]{1,3}", given.get(name, ""))
    ]
    classes = given.get("class", "").split()
    roles = {
        "content": {"mw-collapsible-content", "NavContent"},
        "closed": {"mw-collapsed", "collapsed", "NavFrame"},
        "open": {"mw-collapsible", "collapsible"},
    }
    kept += [f"class={role}" for role, names in roles.items() if names.intersection(classes)][:1]
    return "".join(f" {each}" for each in kept)


@dataclass
class _Table:
    cell: str = ""
    is_in_row: bool = False

    def end_cell(self) -> str:
        cell, self.cell = self.cell, ""
        return f"</{cell}>" if cell else ""


def tables(text: str) -> str:
    if "{|" not in text:
        return text
    lines, open_tables = [], list[_Table]()
    for written in text.split("\n"):
        line, table = written.strip(), open_tables[-1] if open_tables else None
        if start := re.match(r":*\s*\{\|(.*)", line):
            open_tables.append(_Table())
            written = f"<table{_kept(start[1])}>"
        elif table and line.startswith("|}"):
            written = f"{open_tables.pop().end_cell()}</table>{line[2:]}"
        elif table and line.startswith("|-"):
            written, table.is_in_row = f"{table.end_cell()}</tr>", False
        elif table and line.startswith(("|", "!")):
            written = _cells(table, line)
        lines.append(written)
    return "\n".join(lines)


def _cells(table: _Table, line: str) -> str:
    tag = "caption" if line.startswith("|+") else "th" if line[0] == "!" else "td"
    line = line[2:] if tag == "caption" else line[1:]
    html = ""
    for cell in (line.replace("!!", "||") if tag == "th" else line).split("||"):
        first, bar, rest = cell.partition("|")
        given, content = (first, rest) if bar and "[[" not in first else ("", cell)
        html += table.end_cell() + "<tr>" * (tag != "caption" and not table.is_in_row)
        html += f"<{tag}{_kept(given)}>{content.strip()}"
        table.cell, table.is_in_row = tag, tag != "caption"
    return html


def headings(text: str) -> str:
    text = re.sub(r"(?m)^-{4,}", "<hr>", text)
    return _HEADING.sub(lambda m: f"<h{len(m[1])}>{m[2].strip()}</h{len(m[1])}>", text)


def quotes(text: str) -> str:
    return "\n".join(_quoted(line) if "''" in line else line for line in text.split("\n"))


def _quoted(line: str) -> str:
    pieces = _QUOTES.split(line)
    texts, marks = pieces[::2], [len(each) for each in pieces[1::2]]
    for place, count in enumerate(marks):
        marks[place] = 3 if count == 4 else min(count, 5)
        texts[place] += "'" * (count - marks[place])
    bold = [place for place, count in enumerate(marks) if count == 3]
    if bold and (len(bold) + marks.count(5)) % 2 and (len(marks) - len(bold)) % 2:
        # One of them is an apostrophe and then italics, as in l'''amour''.
        place = min(bold, key=lambda n: (texts[n][-1:] == " ", texts[n][-2:-1] != " "))
        texts[place], marks[place] = texts[place] + "'", 2
    html, inside = [texts[0]], list[str]()
    for count, text in zip(marks, texts[1:], strict=True):
        for tag in {2: "i", 3: "b", 5: "ib"}[count]:
            html.append(f"</{tag}>" if tag in inside else f"<{tag}>")
            inside = [each for each in inside if each != tag] if tag in inside else [*inside, tag]
        html.append(text)
    return "".join([*html, *(f"</{tag}>" for tag in reversed(inside))])


def lists(text: str) -> str:
    """Lists, indented lines and paragraphs. A paragraph's end is marked by an empty one."""
    html, last, is_pre, quoting = [], "", False, 0
    for line in [*text.split("\n"), ""]:
        rest = line.lstrip("*#:;")
        prefix = line[: len(line) - len(rest)]
        quoting += line.count("<blockquote") - line.count("</blockquote")
        is_indented = line[:1] == " " and (is_pre or bool(line.strip())) and quoting <= 0
        is_indented = is_indented and not _BLOCK_TAG.search(line)
        html.append("</pre>" * (is_pre and not is_indented))
        if prefix or last:
            html.append(_items(last, prefix))
        if prefix.endswith(";") and (term := re.match(r"((?:<[^<>]*>|[^<:])*):", rest)):
            rest, prefix = f"{term[1]}</dt><dd>{rest[term.end() :]}", f"{prefix[:-1]}:"
        if is_indented:
            rest = "<pre>\n" * (not is_pre) + rest[1:]
        html.append(f"{rest}\n" if rest.strip() or prefix or is_indented else _BREAK)
        last, is_pre = prefix, is_indented
    return "".join(html)


def _items(last: str, now: str) -> str:
    pairs = zip(last.replace(";", ":"), now.replace(";", ":"), strict=False)
    shared = sum(takewhile(bool, (a == b for a, b in pairs)))
    html = [f"</{_LISTS[c][1]}></{_LISTS[c][0]}>" for c in reversed(last[shared:])]
    if now and len(now) == shared:
        html.append(f"</{_LISTS[last[shared - 1]][1]}><{_LISTS[now[-1]][1]}>")
    elif shared and last[shared - 1] == ";" and now[shared - 1] == ":":
        html.append("</dt><dd>")
    return "".join([*html, *(f"<{_LISTS[c][0]}><{_LISTS[c][1]}>" for c in now[shared:])])
