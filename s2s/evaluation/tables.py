"""The figures as tables of text, which the terminal and the page both show."""

from collections.abc import Iterator, Mapping
from dataclasses import dataclass
from typing import Any

from s2s.evaluation.figures import GROUPS, STAGES, Figures

_NONE = "–"
_LABELS = {"word": "rare word", "several": "several errors", "all": "all errors"}
_SOURCES = {"typed": "typed text", "recording": "recordings", "live": "a person, live"}


@dataclass(frozen=True)
class Table:
    title: str
    header: tuple[str, ...]
    rows: list[tuple[str, ...]]
    note: str = ""


def label(group: str) -> str:
    return _LABELS.get(group, group)


def tables(figures: Figures) -> Iterator[Table]:
    if figures["all"]["count"]:
        yield from (_transfer(figures), _detection(figures))
    yield _costs(figures)
    if "conditions" in figures:
        yield _conditions(figures["conditions"])
    if "against" in figures:
        yield _against(figures["against"], figures["signature"])
    if "judge" in figures:
        yield _judge(figures["judge"])


def speech_lines(figures: Figures) -> Iterator[str]:
    for speaker, sources in figures["speech"].items():
        kinds = [_SOURCES[source] for source in sources if source in _SOURCES]
        if voices := [source for source in sources if source not in _SOURCES]:
            kinds.append(f"synthetic speech ({', '.join(voices)})")
        if kinds:
            yield f"{speaker.capitalize()} speaker: {' and '.join(kinds)}."


def signature_line(signature: Mapping[str, Any]) -> str:
    return " | ".join(f"{key}:{value}" for key, value in signature.items() if value is not None)


def _percent(summary: Mapping[str, Any], name: str, *, ranged: bool = False, sign: str = "") -> str:
    if summary.get(name) is None:
        return _NONE
    text = f"{100 * summary[name]:{sign}.1f}"
    return text + " ({:.0f} to {:.0f})".format(*(100 * end for end in summary["intervals"][name])) if ranged else text


def _number(value: float | None) -> str:
    return _NONE if value is None else f"{value:.2f}"


def _with_errors(figures: Figures) -> Iterator[tuple[str, Figures, Figures]]:
    for group in GROUPS:
        if group != "ordinary" and figures[group]["count"]:
            yield label(group), figures[group], figures["paper"].get(group, {})


def _transfer(figures: Figures) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            name,
            str(ours["count"]),
            _percent(ours, "initial"),
            _percent(ours, "final", ranged=True),
            _percent(ours, "change", sign="+"),
            *(_percent(paper, stage) for stage in STAGES),
        )
        for name, ours, paper in _with_errors(figures)
    ]
    header = "Intended error", "Count", "Initial", "Final", "Change", "Paper initial", "Paper final"
    note = f"Brackets hold 95% intervals. {figures['paper']['note']}"
    return Table("Concept transfer from English, %", header, rows, note)


def _detection(figures: Figures) -> Table:
    names = "correct", "recoverable"
    rows: list[tuple[str, ...]] = [
        (group, *(_percent(ours, name, ranged=True) for name in names), *(_percent(paper, name) for name in names))
        for group, ours, paper in _with_errors(figures)
    ]
    note = "Correct: found as the intended error. Recoverable: found as any error, as every question takes new words."
    return Table(
        "Detection, %", ("Intended error", "Correct", "Recoverable", "Paper correct", "Paper recov."), rows, note
    )


def _costs(figures: Figures) -> Table:
    columns = {
        "English, errors": figures["all"],
        "English, ordinary": figures["ordinary"],
        "Arabic, errors": figures["arabic"]["all"],
        "Arabic, ordinary": figures["arabic"]["ordinary"],
    }
    columns = {name: summary for name, summary in columns.items() if summary["count"]}
    shares = {
        "Initial transfer, %": "initial",
        "Final transfer, %": "final",
        "Wrong drafts found, %": "found_when_wrong",
        "Wrong and unflagged, %": "wrong_unflagged",
        "Not translated, %": "withheld",
        "Asked about, %": "asked",
        "Good name splices, %": "good_splices",
        "Word error, %": "word_error",
    }
    summaries, paper = columns.values(), figures["paper"]
    rows = [("Utterances", *(str(each["count"]) for each in summaries))]
    rows += [(text, *(_percent(each, name, ranged=True) for each in summaries)) for text, name in shares.items()]
    rows.append(("Questions per utterance", *(_number(each["questions"]) for each in summaries)))
    for text, name in (("Seconds a turn, median", "median"), ("Seconds a turn, 95%", "p95")):
        rows.append((text, *(_number(each["seconds_per_turn"][name]) for each in summaries)))
    note = (
        "A question about an ordinary sentence is a false alarm. "
        f"The paper had {paper['word_error']:.0%} word error and {paper['questions']} clarification turns."
    )
    return Table("Errors and costs", ("", *columns), [row for row in rows if set(row[1:]) != {_NONE}], note)


def _conditions(conditions: Figures) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            name,
            _percent(each["all"], "final"),
            _percent(each["paired"], "difference", ranged=True, sign="+"),
            _number(each["all"]["questions"]),
            _percent(each["ordinary"], "asked"),
            _percent(each["all"], "wrong_unflagged"),
        )
        for name, each in conditions.items()
    ]
    header = "Condition", "Final, %", "Difference", "Questions", "False alarms, %", "Wrong and unflagged, %"
    note = "On the English utterances with an error; false alarms on the ordinary ones. Differences are paired."
    return Table("Comparisons", header, rows, note)


def _against(against: Figures, signature: Mapping[str, Any]) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            label(group),
            str(each["count"]),
            _percent(each, "final"),
            _percent(each, "other"),
            _percent(each, "difference", ranged=True, sign="+"),
            str(len(each["gained"])),
            str(len(each["lost"])),
        )
        for group in GROUPS
        if (each := against[group])["count"]
    ]
    differing = {key: value for key, value in against["signature"].items() if signature.get(key) != value}
    note = f"The other run differs in {', '.join(differing)}." if differing else "The signatures are the same."
    header = "Intended error", "In both", "This run", "Other run", "Difference", "Gained", "Lost"
    return Table("Final transfer against the other run, %", header, rows, note)


def _judge(judge: Figures) -> Table:
    rows: list[tuple[str, ...]] = [
        (
            stage,
            str(each["count"]),
            _percent(each, "judge"),
            _percent(each, "automatic"),
            _percent(each, "agreement", ranged=True),
            _number(each["kappa"]),
        )
        for stage, each in judge.items()
    ]
    header = "Translation", "Judged", "Judge", "Automatic", "Agreement", "Cohen's kappa"
    return Table("Transfer by the bilingual judge, %", header, rows)
