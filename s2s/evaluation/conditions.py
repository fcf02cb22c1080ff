"""The ways of setting up the conversation that are compared."""

from collections.abc import Collection
from typing import Any

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Steps
from s2s.evaluation.exchanges import MAIN

Conditions = dict[str, dict[str, Any]]
"""The options of `Conversation`, by the name that the report gives them."""

COST = "question cost"
_COSTS = (0.1, 0.25, 0.55, 0.7, 0.9)


def conditions_for(comparisons: Collection[str]) -> Conditions:
    conditions: Conditions = {MAIN: {}}
    if {"off", "all"} & set(comparisons):
        conditions["clarification off"] = {"asks": False}
    if {"rephrase", "all"} & set(comparisons):
        # A type with no strategy of its own gets the one for `word`.
        conditions["rephrase only"] = {"strategies": {"word": _please_rephrase}}
    if {"threshold", "all"} & set(comparisons):
        conditions |= {f"{COST} {cost:g}": {"question_cost": cost} for cost in _COSTS}
    return conditions


def _please_rephrase(finding: Finding, bridge: Bridge) -> Steps:
    yield Ask("say_again", type="rephrase")
    return None
