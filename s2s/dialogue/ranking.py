"""Which findings are worth a question, and in what order."""

from collections.abc import Iterable
from typing import Any

from s2s.dialogue.findings import Finding
from s2s.text.knowledge import knowledge


def policy() -> dict[str, Any]:
    return knowledge(".", "dialogue")


def expected_harm(finding: Finding) -> float:
    return float(finding.probability * finding.weight * policy()["harm"][_listed_type(finding)])


def _listed_type(finding: Finding) -> str:
    return finding.type if finding.type in policy()["harm"] else "other"


def ranked(findings: Iterable[Finding], question_cost: float) -> list[Finding]:
    """The serious findings, worst first. Those that overlap merge into the one that best explains the trouble."""
    serious = sorted(
        (finding for finding in findings if expected_harm(finding) > question_cost), key=expected_harm, reverse=True
    )
    explains = policy()["explains"]
    kept: list[Finding] = []
    for finding in serious:
        rivals = [other for other in serious if other is not finding and _same_trouble(finding, other)]
        explained = any(finding.type in explains.get(_listed_type(other), ()) for other in rivals)
        if not explained and not any(_same_trouble(finding, other) for other in kept):
            kept.append(finding)
    return kept


def _same_trouble(one: Finding, other: Finding) -> bool:
    # A lost "not" is never excused by a name beside it.
    return one.span.overlaps(other.span) and (one.type == "meaning") == (other.type == "meaning")
