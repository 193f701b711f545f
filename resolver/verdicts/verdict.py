"""Explains an evaluation. Every sentence and citation here comes from its trace."""

from collections.abc import Collection, Iterable, Mapping, Sequence
from dataclasses import dataclass, field, replace
from datetime import date
from typing import NamedTuple

from resolver.evaluation.decisions import Contender, Decision
from resolver.evaluation.engine import Evaluation, Measured
from resolver.evaluation.rolls import check_rolls
from resolver.expressions.wording import join_words, value_text
from resolver.limits import Budget
from resolver.rulebook import Authority, Finding, Rule, Rulebook, Ruling
from resolver.situations.facts import label_at
from resolver.situations.read import Situation
from resolver.values import Reading, Status, Undecided, Value
from resolver.verdicts.sums import Term, list_terms
from resolver.verdicts.support import Support, find_support

# Row numbers are padded to this width, so that row 9 sorts before row 10.
_ROW_NUMBER_DIGITS = 6


class Reason(NamedTuple):
    """A rule, its sentence with the numbers filled in, and the rulings that it cites.

    In a sum, `amount` is what the rule contributes.
    """

    rule: Rule
    because: str
    cites: tuple[Ruling, ...]
    amount: Value = None


@dataclass(frozen=True)
class Candidate:
    """The value that a disputed finding would have if one side of the dispute were right."""

    value: Value
    because: str
    rulings: tuple[Ruling, ...]


@dataclass(frozen=True)
class Conclusion:
    """One finding in a verdict. `rulings` has the deciding ruling first, then its foundations."""

    finding: Finding
    status: Status
    because: str
    value: Value = None
    reasons: tuple[Reason, ...] = ()
    rulings: tuple[Ruling, ...] = ()
    assumed: Mapping[str, Value] = field(default_factory=dict)
    needs: tuple[str, ...] = ()
    candidates: tuple[Candidate, ...] = ()

    @property
    def unconfirmed(self) -> bool:
        """Whether the conclusion rests, however indirectly, on an unconfirmed ruling."""
        return any(ruling.authority is Authority.UNCONFIRMED for ruling in self.rulings)


class Verdict:
    """The findings for a situation. `verdict[name]` works out and explains one, on first use."""

    def __init__(self, evaluation: Evaluation, passed_over: Sequence[str] = ()) -> None:
        self.evaluation = evaluation
        # The paths of the conditions that were taken as no, since they make no difference.
        self.passed_over = passed_over
        self.rulebook = evaluation.rulebook
        self.has_table = evaluation.situation.get(self.rulebook.table) is not None
        self._conclusions: dict[str, Conclusion] = {}
        self._supports: dict[Reading, Support] = {}

    def __getitem__(self, name: str) -> Conclusion:
        if name not in self._conclusions:
            self._conclusions[name] = self._conclude(self.decision(name))
        return self._conclusions[name]

    def decision(self, name: str) -> Decision:
        """Works out a finding without explaining it."""
        decision = self.evaluation.read(name)
        assert isinstance(decision, Decision)
        return decision

    def support(self, reading: Reading) -> Support:
        """Returns the rules and assumptions that a reading rests on."""
        return find_support(reading, self._supports, self.evaluation.budget)

    def assumed(self, names: Iterable[str]) -> dict[str, Value]:
        """Returns the assumptions that these findings leaned on, in the rulebook's order."""
        assumptions: dict[str, Value] = {}
        for name in names:
            assumptions.update(self[name].assumed)
        return self._sort_assumptions(assumptions)

    @property
    def scope(self) -> str:
        """The rulebook's statement of what it covers, which is different on a table."""
        if self.has_table and self.rulebook.drawing:
            return self.rulebook.drawing.scope
        return self.rulebook.scope

    def measured(self) -> dict[str, Value]:
        """Returns the facts that the table supplied."""
        if not self.has_table:
            return {}
        values = {}
        for name, fact in self.rulebook.facts.items():
            if not fact.measure or not fact.measure.value:
                continue
            reading = self.evaluation.read(name)
            if isinstance(reading, Measured) and not isinstance(reading.value, Undecided):
                values[name] = reading.value
        return values

    def ignored(self) -> dict[str, Value]:
        """Returns what was typed for facts that the table supplies, or makes meaningless."""
        if not self.has_table:
            return {}
        values = {}
        for name, typed_value in self.evaluation.situation.items():
            if not self.rulebook.facts[name].measure:
                continue
            if isinstance(self.evaluation.read(name), Measured):
                values[name] = typed_value
        return values

    def beaten(self, name: str) -> list[Reason]:
        """Returns the rules that fired, would have given something else, and were overridden."""
        decision = self.decision(name)
        reasons = []
        for rule in decision.beaten:
            if not rule.is_otherwise and not self._would_give(rule, decision.value):
                reasons.append(self.explain_rule(rule))
        return reasons

    def _would_give(self, rule: Rule, value: Value) -> bool:
        if rule.adds or rule.then is None:
            return False
        return bool(rule.then.run(self.evaluation) == value)

    def workings(self, name: str) -> list[Reason]:
        """Returns the reasons of the internal findings that led to a finding, earliest first."""
        visited: set[str] = set()
        reasons: list[Reason] = []
        for internal_name in self._find_internal_findings(self.decision(name), visited):
            reasons += self[internal_name].reasons
        return reasons

    def _find_internal_findings(self, reading: Reading, visited: set[str]) -> list[str]:
        """Names the internal findings below a reading. Stops at public ones, which are shown."""
        names = []
        for source in reading.reads:
            finding = self.rulebook.findings.get(source.name)
            if source.name in visited or (finding and not finding.internal):
                continue
            visited.add(source.name)
            names += self._find_internal_findings(source, visited)
            # A reading that was made inside a what-if is about some other situation.
            if finding and self.evaluation.readings.get(source.name) is source:
                names.append(source.name)
        return names

    def _conclude(self, decision: Decision) -> Conclusion:
        support = self.support(decision)
        finding = self.rulebook.findings[decision.name]
        reasons = tuple(map(self._explain_term, list_terms(decision, self.evaluation)))
        sentences = [reason.because for reason in reasons]
        if any(reason.rule.adds for reason in reasons):
            sentences.append(f"That makes {value_text(decision.value, finding.type)}.")
        conclusion = Conclusion(
            finding=finding,
            status=Status.DECIDED,
            because=_join_sentences(sentences),
            value=decision.value,
            reasons=reasons,
            rulings=self._rulings_behind(support.rules),
            assumed=self._sort_assumptions(support.assumed),
        )
        if not isinstance(decision.value, Undecided):
            return conclusion

        undecided = decision.value
        conclusion = replace(conclusion, status=undecided.status, value=None)
        if undecided.status is Status.NEEDS_FACTS:
            return self._explain_needs(conclusion, undecided.needs)
        if undecided.status is Status.DISPUTED:
            return self._explain_dispute(conclusion, undecided.origin)
        if conclusion.because:
            return conclusion
        return replace(conclusion, because=self._explain_silence(decision, undecided))

    def explain_rule(self, rule: Rule) -> Reason:
        return self._explain_term(Term(rule, self.evaluation))

    def _explain_term(self, term: Term) -> Reason:
        rule = term.rule
        return Reason(rule, rule.because.fill(term.evaluation), self._cited_by(rule), term.amount)

    def _cited_by(self, rule: Rule) -> tuple[Ruling, ...]:
        if rule in self.rulebook.dated_rules:
            return rule.cites_on(self.evaluation.as_of)
        return rule.cites

    def _rulings_behind(self, rules: Iterable[Rule]) -> tuple[Ruling, ...]:
        """Returns the rulings that some rules cite, in order and without repeats."""
        rulings_by_id = {}
        for rule in rules:
            for ruling in self._cited_by(rule):
                rulings_by_id[ruling.id] = ruling
        return tuple(rulings_by_id.values())

    def _sort_assumptions(self, assumptions: Mapping[str, Value]) -> dict[str, Value]:
        return {path: assumptions[path] for path in sort_fact_paths(self.rulebook, assumptions)}

    def _explain_needs(self, conclusion: Conclusion, paths: Collection[str]) -> Conclusion:
        needs = sort_fact_paths(self.rulebook, paths)
        labels = join_words(label_at(self.rulebook.facts, path) for path in needs)
        because = f"This depends on: {labels}."
        return replace(conclusion, because=because, reasons=(), rulings=(), needs=needs)

    def _explain_silence(self, decision: Decision, undecided: Undecided) -> str:
        """Says why a finding is not covered or does not apply, where none of its rules does."""
        if undecided.reason:
            return undecided.reason
        if undecided.origin != decision.name:
            origin = self[undecided.origin]
            if origin.status is undecided.status:
                return origin.because
        if undecided.status is Status.NOT_COVERED:
            return "No rule in force speaks to this."

        finding = self.rulebook.findings[decision.name]
        if finding.not_applicable:
            return finding.not_applicable.fill(self.evaluation)
        sentences = ["This does not arise."]
        for source in decision.reads:
            if isinstance(source, Decision):
                sentences.append(self[source.name].because)
        return _join_sentences(sentences)

    def _explain_dispute(self, conclusion: Conclusion, origin: str) -> Conclusion:
        """Adds a candidate for each side of the dispute over the finding `origin`."""
        candidates = []
        for side in self.decision(origin).standing:
            candidate = self._follow_side(side, origin, conclusion.finding.name)
            if candidate:
                candidates.append(candidate)
        label = self.rulebook.findings[origin].label
        because = f"The rulings disagree about “{label}”, and none overrides the other."
        return replace(conclusion, because=because, reasons=(), candidates=tuple(candidates))

    def _follow_side(self, side: Contender, origin: str, name: str) -> Candidate | None:
        """Works out the finding `name` as if one side had won. Returns None if still undecided."""
        settled = Decision(origin, side.value, side.reads, standing=(side,))
        supposed = Verdict(self.evaluation.supposing(settled))
        if isinstance(supposed.decision(name).value, Undecided):
            return None
        outcome = supposed[name]
        because = _join_sentences([supposed[origin].because, outcome.because])
        rulings = dict.fromkeys([*self._cited_by(side.rule), *outcome.rulings])
        return Candidate(outcome.value, because, tuple(rulings))


def reach_verdict(
    rulebook: Rulebook, situation: Situation, as_of: date, budget: Budget | None = None
) -> Verdict:
    """The verdict on a situation. Raises `SituationError` if it has an impossible roll."""
    evaluation = Evaluation(rulebook, situation, as_of, budget)
    check_rolls(evaluation)
    return Verdict(evaluation)


def _join_sentences(sentences: list[str]) -> str:
    """Joins sentences into a paragraph, leaving out repeats."""
    return " ".join(dict.fromkeys(sentences))


def sort_fact_paths(rulebook: Rulebook, paths: Collection[str]) -> tuple[str, ...]:
    """Sorts paths to facts in the rulebook's order, and within a list in the order entered."""
    positions = rulebook.fact_positions

    # Most paths are bare names, which sort much faster.
    if positions.keys() >= set(paths):
        return tuple(sorted(paths, key=positions.__getitem__))

    def sort_key(path: str) -> tuple[int, list[str]]:
        name, *inner_path = path.split(".")
        return positions[name], [part.zfill(_ROW_NUMBER_DIGITS) for part in inner_path]

    return tuple(sorted(paths, key=sort_key))
