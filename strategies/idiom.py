"""An idiom is translated by its paraphrase: at once if it is clearly figurative, or else if the speaker agrees."""

from s2s.dialogue.bridge import Bridge
from s2s.dialogue.findings import Finding
from s2s.dialogue.steps import Ask, Replace, Steps


def idiom(finding: Finding, bridge: Bridge) -> Steps:
    if finding.cause != "figurative":
        answer = yield Ask("idiom_confirm", finding.choices)
        if answer.kind == "no":
            return "meant literally"
        if answer.kind not in ("yes", "choice"):
            return None
    yield Replace(finding.span, finding.choices[0].gloss)
    return "paraphrased unasked" if finding.cause == "figurative" else "paraphrased"
