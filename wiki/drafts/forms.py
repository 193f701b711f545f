"""A form for each kind of item. It checks only enough to save; the validator does the rest."""

import re
from dataclasses import dataclass
from typing import Any, get_args

from django import forms

from resolver.loading.schema import FindingType
from resolver.situations.facts import FactType
from resolver.values import Tone
from wiki.drafts.documents import SECTIONS, Document, items
from wiki.text.yaml_read import FolderError, parse_yaml
from wiki.text.yaml_write import yaml_text

_SPARE_HEADLINES = 2
_MOST_HEADLINES = 40
_PAIRS = "One to a line, as name: value."


@dataclass(frozen=True)
class Spec:
    """`kind` is line, text, switch, list, yaml or pick. `completes` names a vocabulary."""

    key: str
    label: str
    kind: str = "line"
    help: str = ""
    completes: str = ""


_SPECS = {
    "rules": [
        Spec("finding", "What it decides", "pick", completes="findings"),
        Spec(
            "when",
            "When",
            "text",
            "A condition, such as: gap > 3 and not pinned. Blank means always.",
            "names",
        ),
        Spec("then", "Then it is", "line", "yes, no, a choice, a number or a sum.", "names"),
        Spec("add", "Or add to it", "line", "For a modifier, in place of the above.", "names"),
        Spec("not_covered", "Or say that the rulings do not cover this", "switch"),
        Spec(
            "overrides", "Overrides", "list", "The rules that this one is an exception to.", "rules"
        ),
        Spec(
            "because",
            "Because",
            "text",
            "The sentence that players see. {gap} fills in a value.",
            "names",
        ),
        Spec("cites", "Rulings", "list", "The ids of the rulings that it rests on.", "rulings"),
    ],
    "facts": [
        Spec("label", "Label"),
        Spec("type", "Type", "pick", completes="fact types"),
        Spec("help", "Help"),
        Spec("group", "Group in the form"),
        Spec("assume", "Assumed value", "yaml", "Leave it blank if players must be asked."),
        Spec("choices", "Choices", "yaml", "For a choice or a set. One to a line, as name: Label."),
        Spec("min", "Least"),
        Spec("max", "Greatest"),
        Spec("dice", "Dice", "line", "For a roll, such as: dice(2, 6).", "names"),
        Spec("less", "A smaller value, in words", "line", "Such as: {by} closer."),
        Spec("more", "A larger value, in words"),
        Spec("aliases", "Old names", "list", "Links that use these go on working."),
    ],
    "findings": [
        Spec("label", "Label"),
        Spec("type", "Type", "pick", completes="finding types"),
        Spec("step", "Step", "pick", completes="steps"),
        Spec("choices", "Choices", "yaml", "For a choice. One to a line, as name: Label."),
        Spec("internal", "Only rules use it", "switch"),
        Spec("only_if", "It arises only if", "text", "", "names"),
        Spec("not_applicable", "What to say when it does not"),
        Spec("otherwise.then", "Where no rule speaks, it is", "line", "", "names"),
        Spec("otherwise.because", "Because", "text", "", "names"),
        Spec("otherwise.cites", "Rulings", "list", "", "rulings"),
    ],
    "questions": [
        Spec("title", "Title"),
        Spec("about", "What it covers"),
        Spec("answer", "The finding that answers it", "pick", completes="findings"),
        Spec("findings", "Other findings", "list", "", "findings"),
        Spec("odds", "Findings shown as odds", "list", "", "findings"),
        Spec("facts", "Facts always in view", "list", "", "facts"),
        Spec("opens_with", "It opens with", "yaml", _PAIRS, "facts"),
        Spec("aliases", "Old ids", "list", "Links and widgets that use these go on working."),
    ],
    "examples": [
        Spec("given", "The situation", "yaml", _PAIRS, "facts"),
        Spec("as_of", "As of", "line", "A day such as 2021-06-01. Blank means always today."),
        Spec("expect", "It must give", "yaml", _PAIRS, "findings"),
        Spec("needs", "These must ask for facts", "yaml", "As finding: [fact, fact].", "names"),
        Spec("not_applicable", "These must not arise", "list", "", "findings"),
        Spec("not_covered", "These must be not covered", "list", "", "findings"),
        Spec("disputed", "These must be disputed", "list", "", "findings"),
    ],
}
_NAMINGS = {
    "rules": (r"[a-z0-9]+(-[a-z0-9]+)*", "Id", "Lower-case letters, digits and hyphens."),
    "facts": (r"[a-z][a-z0-9_]*", "Name", "Lower-case letters, digits and underscores."),
    "examples": (r".+", "Name", ""),
}
_NAMINGS |= {"findings": _NAMINGS["facts"], "questions": _NAMINGS["rules"]}


def _labelled(document: Document, section: str, label: str) -> dict[str, str]:
    named = items(document, section)
    return {
        name: str(item.get(label, "")) if isinstance(item, dict) else "" for name, item in named
    }


def vocabulary(document: Document, rulings: dict[str, str]) -> dict[str, dict[str, str]]:
    """What can be typed where, each with what it means."""
    facts, findings = (_labelled(document, each, "label") for each in ("facts", "findings"))
    owners = [
        item
        for s in ("facts", "findings")
        for _, item in items(document, s)
        if isinstance(item, dict)
    ]
    choices = {
        f"'{name}'": f"a choice of {item.get('label', '')}"
        for item in owners
        if isinstance(item.get("choices"), dict | list)
        for name in item["choices"]
    }
    return {
        "facts": facts,
        "findings": findings,
        "names": facts | findings | choices,
        "rules": _labelled(document, "rules", "because"),
        "steps": _labelled(document, "steps", "label"),
        "rulings": rulings,
        "fact types": dict.fromkeys(map(str, FactType), ""),
        "finding types": dict.fromkeys(get_args(FindingType), ""),
        "tones": dict.fromkeys(map(str, Tone), ""),
    }


class ItemForm(forms.Form):
    """Keys that it has no field for are kept as they are, and are edited in the text view."""

    def __init__(
        self, section: str, name: str, item: Any, words: dict[str, dict[str, str]], data: Any
    ) -> None:
        super().__init__(data, auto_id="item--%s")
        self.section, self.item = section, item if isinstance(item, dict) else {}
        pattern, label, shape = _NAMINGS[section]
        self.fields["name"] = forms.RegexField(
            rf"^{pattern}\Z",
            label=label,
            help_text=shape,
            max_length=200,
            strip=True,
            initial=name,
            error_messages={"invalid": shape or "This must be one line."},
        )
        self.specs = [*_SPECS[section], *self._headlines()]
        for spec in self.specs:
            self.fields[spec.key] = _field(spec, _at(self.item, spec.key), words)

    def _headlines(self) -> list[Spec]:
        given = self.item.get("headlines")
        rows = min(
            (len(given) if isinstance(given, list) else 0) + _SPARE_HEADLINES, _MOST_HEADLINES
        )
        return [
            spec
            for n in range(rows if self.section == "questions" else 0)
            for spec in (
                Spec(f"headlines.{n}.when", f"Headline {n + 1}: when", "line", "", "names"),
                Spec(f"headlines.{n}.say", f"Headline {n + 1}: say"),
                Spec(f"headlines.{n}.tone", f"Headline {n + 1}: tone", "pick", completes="tones"),
            )
        ]

    def clean(self) -> dict[str, Any]:
        for spec in self.specs:
            text = self.cleaned_data.get(spec.key)
            if spec.kind == "list" and text is not None:
                self.cleaned_data[spec.key] = re.findall(r"[^\s,]+", text)
            elif spec.kind == "yaml" and text:
                try:
                    indented = "".join(f"\n  {line}" for line in text.splitlines())
                    self.cleaned_data[spec.key] = parse_yaml(f"value:{indented}", "").data["value"]
                except FolderError as error:
                    self.add_error(spec.key, str(error).partition(": ")[2])
        return self.cleaned_data

    def result(self) -> dict[str, Any]:
        own: dict[str, Any] = (
            {SECTIONS[self.section]: self.cleaned_data["name"]} if SECTIONS[self.section] else {}
        )
        for spec in self.specs:
            value = self.cleaned_data[spec.key]
            if value or (spec.kind == "yaml" and value in ([], {})):
                *outer, last = spec.key.split(".")
                within = own
                for part in outer:
                    within = within.setdefault(part, {})
                within[last] = "yes" if value is True else value
        if "headlines" in own:
            own["headlines"] = list(own["headlines"].values())
        if self.section == "examples":
            own.setdefault("given", {})
        covered = {spec.key.partition(".")[0] for spec in self.specs}
        return {
            key: value
            for key, value in (self.item | own).items()
            if key in own or key not in covered
        }


def _at(item: Any, key: str) -> Any:
    for part in key.split("."):
        if isinstance(item, list) and part.isdigit():
            item = item[int(part)] if int(part) < len(item) else None
        else:
            item = item.get(part) if isinstance(item, dict) else None
    return item


def _field(spec: Spec, value: Any, words: dict[str, dict[str, str]]) -> forms.Field:
    field: forms.Field
    text = ", ".join(map(str, value)) if isinstance(value, list) else str(value or "")
    if spec.kind == "switch":
        field = forms.BooleanField(initial=text.lower() in ("yes", "true", "on", "1"))
    elif spec.kind == "pick":
        known = {"": "", text: "", **words[spec.completes]}
        choices = [(name, f"{label} ({name})" if label else name) for name, label in known.items()]
        field = forms.ChoiceField(choices=choices, initial=text)
    else:
        if spec.kind == "yaml":
            text = "[]" if value == [] else yaml_text(value)
        rows = min(max(text.count("\n") + len(text) // 80 + 1, 2), 14)
        widget = (
            forms.Textarea({"rows": rows}) if spec.kind in ("text", "yaml") else forms.TextInput()
        )
        if spec.completes:
            widget.attrs |= {
                "data-completes": spec.completes,
                "autocomplete": "off",
                "autocapitalize": "off",
            }
        field = forms.CharField(initial=text, widget=widget, max_length=70_000)
    field.label, field.help_text, field.required = spec.label, spec.help, False
    return field
