"""Applies what a request says of models and abilities to the typed entries.

| Parameter | Says |
|---|---|
| `charger=name` | Fill in what is left out from this profile. `_charger` is the same |
| `_pick.charger=…` | The player has chosen this model, in place of any other. `-` is none |
| `_find.charger=text` | The player typed this, and chose nothing |
| `_unmatched.charger=text` | That was not plain, and the player has yet to say what it meant |
| `_picked.charger=…` | The facts have been filled in from this model already |
| `_brought.charger=a|b` | The abilities and left-out names that came with it, and go with it |
| `_keep.charger=path` | This was typed after the pick, which was still waiting for the network |

The target has the same seven. `ability` has `_pick`, `_find` and `_unmatched`.
"""

from dataclasses import dataclass, field

from resolver.abilities import AbilityStatus, Affects, Role
from resolver.errors import quoted
from resolver.expressions.wording import join_words
from resolver.names import LONGEST_NAME, tidy_name
from resolver.rulebook import Rulebook
from resolver.situations.filling import Filling
from resolver.situations.read import EMPTY, UNKNOWN, Situation
from resolver.situations.url import QueryPairs
from wiki.widgets.context import Catalogue
from wiki.widgets.form.entries import Entries, as_pairs, clear_facts, sort_entries, walk
from wiki.widgets.form.state import WidgetState
from wiki.widgets.picking.picks import (
    NOTHING,
    SEPARATOR,
    Pick,
    add_ability,
    answers_about_a_model,
    fillable_entries,
    put_in,
    read_pick,
    read_units,
    stand_in_paths,
    take_out,
    true_size_of,
    without_separator,
)
from wiki.widgets.picking.suggestions import (
    ABILITY,
    Suggestion,
    suggest,
    suggest_ability,
    suggest_leaving_out,
    suggest_profile,
)

NO_MODEL = "-"

# Several may have waited for the network.
_MOST_REQUESTS = 40
_MOST_CANDIDATES_NAMED = 6


@dataclass(frozen=True)
class Unmatched:
    """A typed name that is not just one model or ability, with those that it may mean."""

    picker: str
    text: str
    suggestions: list[Suggestion]


@dataclass
class Chosen:
    """The models of a situation, and what else came of the names in its request."""

    left_out: list[str]
    picks: dict[Role, Pick] = field(default_factory=dict)
    fillings: dict[Role, Filling] = field(default_factory=dict)
    # Kept in the address, since the profile may have changed or gone when the model is replaced.
    brought: dict[Role, list[str]] = field(default_factory=dict)
    # The names of the facts that still hold just what a model filled in.
    filled_facts: set[str] = field(default_factory=set)
    # The JSON of each picked unit of the player's army.
    units: list[str] = field(default_factory=list)
    unmatched: list[Unmatched] = field(default_factory=list)
    # The abilities that were just picked, and are known to have no bearing on a charge.
    irrelevant: list[str] = field(default_factory=list)
    errors: list[str] = field(default_factory=list)
    has_new_pick: bool = False
    # What was just picked, with its picker's name, for the browser to offer first next time.
    to_remember: list[tuple[str, Suggestion]] = field(default_factory=list)

    @property
    def set_aside(self) -> tuple[str, ...]:
        """The names that the verdict leaves out, with those whose meaning is still to be chosen."""
        return (*self.left_out, *(each.text for each in self.unmatched))

    @property
    def picked_pairs(self) -> QueryPairs:
        pairs = []
        for role, pick in self.picks.items():
            pairs.append((f"_picked.{role}", pick.text))
            if self.brought[role]:
                pairs.append((f"_brought.{role}", SEPARATOR.join(self.brought[role])))
        return pairs


def choose(
    entries: Entries,
    rulebook: Rulebook,
    catalogue: Catalogue,
    state: WidgetState,
    opening: Situation,
) -> Chosen:
    """`opening` is the example that the question opens with."""
    chooser = _Chooser(entries, rulebook, catalogue, state, opening)
    chooser.respell_abilities()
    for role in Role:
        chooser.choose_model(role)
    chooser.choose_abilities()
    return chooser.chosen


def facts_with_models(state: WidgetState, rulebook: Rulebook, catalogue: Catalogue) -> QueryPairs:
    """A state's facts, and those that the models that it names fill in."""
    state = state.with_named_models(rulebook)
    entries, strays = sort_entries(state.facts, rulebook.facts)
    choose(entries, rulebook, catalogue, state, opening={})
    return as_pairs(entries) + strays


class _Chooser:
    def __init__(
        self,
        entries: Entries,
        rulebook: Rulebook,
        catalogue: Catalogue,
        state: WidgetState,
        opening: Situation,
    ) -> None:
        self.entries = entries
        self.rulebook = rulebook
        self.catalogue = catalogue
        self.state = state
        self.opening = opening
        self.units = read_units(state.tool_values("unit"), rulebook.limits.list_items)
        self.chosen = Chosen(list(state.left_out))
        for role in Role:
            names = dict(state.picked).get(f"_brought.{role}", "").split(SEPARATOR)
            self.chosen.brought[role] = list(filter(None, names))

    def respell_abilities(self) -> None:
        """Spells each typed ability by its id. One that only profiles name is set aside."""
        for fact in self.rulebook.ability_facts.values():
            entry = self.entries[fact.name]
            kept = []
            for name in self._split_names(entry.texts):
                if ability := self.rulebook.find_ability(name):
                    kept.append(ability.id)
                elif name not in (UNKNOWN, EMPTY) and self.catalogue.find_ability(name):
                    self._set_aside(name)
                else:
                    kept.append(name)
            entry.texts = list(dict.fromkeys(kept))

    def _split_names(self, texts: list[str]) -> list[str]:
        names: list[str] = []
        for text in texts:
            # An ability's own name may have a comma in it.
            if "," in text and not self.catalogue.find_ability(text):
                names += filter(None, map(str.strip, text.split(",")))
            else:
                names.append(text)
        return names

    def choose_model(self, role: Role) -> None:
        pick = self._read_pick(dict(self.state.picked).get(f"_picked.{role}", ""))
        if name := self.state.tool(role):
            pick = self._fill_in_named(name, role)
        if text := self._newly_picked_model(role):
            old = pick
            pick = self._read_pick(text)
            typed_since = self._typed_since_the_pick(role)
            self._replace(old, pick, role)
            for path, entry in walk(self.entries):
                entry.texts = typed_since.get(path, entry.texts)
            if pick and pick.profile and pick.id not in self.units:
                self.chosen.to_remember.append((role, suggest_profile(pick.profile)))
        if pick is not None:
            self._note(pick, role)

    def _typed_since_the_pick(self, role: Role) -> dict[str, list[str]]:
        paths = self.state.tool_values(f"keep.{role}")
        return {path: entry.texts for path, entry in walk(self.entries) if path in paths}

    def _read_pick(self, text: str) -> Pick | None:
        if text in ("", NO_MODEL):
            return None
        return read_pick(text, self.catalogue, self.units)

    def _fill_in_named(self, name: str, role: Role) -> Pick | None:
        profiles = self.catalogue.find_profiles(name)
        if len(profiles) != 1:
            self.chosen.errors.append(describe_bad_name(name, self.catalogue))
            return None
        pick = Pick(profiles[0].id, profiles[0].name, profiles[0])
        if self.state.is_opening_example:
            self._replace(None, pick, role)
        else:
            self._put_in(pick.filling(role, self.rulebook), role)
        return pick

    def _newly_picked_model(self, role: Role) -> str:
        """The pick that the player last made or typed, or blank if there is no plain one."""
        requests = self._requests(role)
        if not requests:
            return ""
        is_typed, text = requests[-1]
        if not is_typed:
            return text
        exact = [suggest_profile(each) for each in self.catalogue.find_profiles(text)]
        if len(exact) == 1:
            return exact[0].value
        suggestions = exact or suggest(role, text, self.catalogue, self.rulebook)
        self.chosen.unmatched.append(Unmatched(role, text, suggestions))
        return ""

    def _requests(self, picker: str) -> list[tuple[bool, str]]:
        """What was picked or typed in one picker, in order, and whether each was typed."""
        requests = []
        for key, text in self.state.tools:
            if key == f"pick.{picker}" and text:
                requests.append((False, text))
            elif key == f"find.{picker}" and text.strip():
                requests.append((True, tidy_name(text)))
        # An open question stands until the player answers it, or tries another name.
        unmatched = tidy_name(self.state.tool(f"unmatched.{picker}"))
        if unmatched and not requests:
            requests.append((True, unmatched))
        return requests[-_MOST_REQUESTS:]

    def _replace(self, old: Pick | None, new: Pick | None, role: Role) -> None:
        self.chosen.has_new_pick = True
        if new is not None and new.profile is None:
            self.chosen.errors.append(f"{quoted(new.name)} is no longer there. Pick it again.")
        old_filling = old.filling(role, self.rulebook) if old else NOTHING
        new_filling = new.filling(role, self.rulebook) if new else NOTHING
        is_same_model = old is not None and new is not None and old.id == new.id
        wholly = new is not None and not is_same_model
        take_out(old_filling, new_filling, self.entries, role, self.rulebook, wholly=wholly)
        self._take_out_brought(role)
        if wholly and old is not None:
            clear_facts(answers_about_a_model(role, self.rulebook), self.entries)
        if wholly:
            self._take_out_example_abilities(role, is_first_pick=old is None)

        self._put_in(new_filling, role)
        if new is not None and stand_in_paths(new_filling, self.entries, role, self.rulebook):
            self._bring_left_out(true_size_of(role), role)

    def _take_out_brought(self, role: Role) -> None:
        brought = set(self.chosen.brought[role])
        self.chosen.brought[role] = []
        if fact := self.rulebook.ability_facts.get(role):
            entry = self.entries[fact.name]
            entry.texts = [id for id in entry.texts if id not in brought]
        # The other side may have brought the same name.
        gone = brought.difference(*self.chosen.brought.values())
        self.chosen.left_out = [name for name in self.chosen.left_out if name not in gone]

    def _take_out_example_abilities(self, role: Role, *, is_first_pick: bool) -> None:
        """Removes the example model's own abilities. A spell that was put on it stays."""
        fact = self.rulebook.ability_facts.get(role)
        if fact is None:
            return
        entry = self.entries[fact.name]
        of_example = []
        if self.state.example:
            of_example = entry.texts
        elif is_first_pick:
            of_example = self.opening.get(fact.name) or []
        entry.texts = [id for id in entry.texts if id not in of_example or self._is_a_spell(id)]

    def _is_a_spell(self, id: str) -> bool:
        ability = self.rulebook.abilities.get(id)
        return ability is not None and ability.affects is Affects.OTHERS

    def _put_in(self, filling: Filling, role: Role) -> None:
        self.chosen.brought[role] += put_in(filling, self.entries, role, self.rulebook)
        for name in filling.not_counted:
            self._bring_left_out(name, role)

    def _bring_left_out(self, name: str, role: Role) -> None:
        name = tidy_name(without_separator(name))
        self.chosen.brought[role].append(name)
        self._leave_out(name)

    def _leave_out(self, name: str) -> None:
        name = tidy_name(name)
        if name not in self.chosen.left_out:
            self.chosen.left_out.append(name)

    def _note(self, pick: Pick, role: Role) -> None:
        filling = pick.filling(role, self.rulebook)
        self.chosen.picks[role] = pick
        self.chosen.fillings[role] = filling
        if pick.id in self.units:
            self.chosen.units.append(self.units[pick.id][1])
        for path, entry in fillable_entries(self.entries, role, self.rulebook).items():
            if entry.texts == [filling.facts.get(path)]:
                self.chosen.filled_facts.add(path)

    def choose_abilities(self) -> None:
        for is_typed, text in self._requests(ABILITY):
            if is_typed:
                self._add_typed_ability(text)
            else:
                self._add_ability(text)

    def _add_typed_ability(self, text: str) -> None:
        known = self.catalogue.find_ability(text)
        exact = suggest_ability(known, self.rulebook) if known else []
        if len(exact) == 1:
            self._add_ability(exact[0].value)
            return
        suggestions = exact or suggest(ABILITY, text, self.catalogue, self.rulebook)
        is_asking = any(each.picker == ABILITY for each in self.chosen.unmatched)
        if not suggestions or is_asking:
            self.chosen.has_new_pick = True
            self._leave_out(text)
            return
        if not known:
            suggestions.append(suggest_leaving_out(text))
        self.chosen.unmatched.append(Unmatched(ABILITY, text, suggestions))

    def _add_ability(self, value: str) -> None:
        self.chosen.has_new_pick = True
        side, _, name = value.partition(":")
        role = Role.TARGET if side == Role.TARGET else Role.CHARGER
        ability = self.rulebook.find_ability(name)
        if ability and role in self.rulebook.ability_facts:
            add_ability(ability.id, self.entries, role, self.rulebook)
        elif name.strip():
            self._set_aside(tidy_name(name))

        if known := self.catalogue.find_ability(name):
            for suggestion in suggest_ability(known, self.rulebook):
                if suggestion.value == value:
                    self.chosen.to_remember.append((ABILITY, suggestion))

    def _set_aside(self, name: str) -> None:
        """Names an ability that the rulebook lacks beside the answer, unless it is irrelevant."""
        known = self.catalogue.find_ability(name)
        if known and known.status is AbilityStatus.IRRELEVANT:
            self.chosen.irrelevant.append(known.name)
        else:
            self._leave_out(known.name if known else name)


def describe_bad_name(name: str, catalogue: Catalogue) -> str:
    """The error for a name that no profile has, or that several have."""
    profiles = catalogue.find_profiles(name)
    if profiles:
        candidates = [f"{each.id} ({each.faction or each.name})" for each in profiles]
        listed = join_words(candidates[:_MOST_CANDIDATES_NAMED])
        return f"{len(profiles)} profiles are called {quoted(name)}. Give one’s id: {listed}."
    message = f"There is no profile called {quoted(name)}."
    for nearest in catalogue.search_profiles(name[:LONGEST_NAME], 1):
        message += f" Did you mean {quoted(nearest.name)}?"
    return message
