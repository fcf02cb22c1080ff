"""The report as one HTML page that needs no other file."""

import base64
import io
from importlib.resources import files

import soundfile
from jinja2 import Environment, StrictUndefined

from s2s.audio.clip import RECOGNITION_RATE
from s2s.evaluation.conditions import COST
from s2s.evaluation.exchanges import MAIN, Exchange
from s2s.evaluation.figures import GROUPS, Figures
from s2s.evaluation.runs import Run
from s2s.evaluation.tables import label, signature_line, speech_lines, tables


def page(run: Run, figures: Figures) -> str:
    environment = Environment(autoescape=True, undefined=StrictUndefined, trim_blocks=True, lstrip_blocks=True)
    template = environment.from_string(files("s2s.evaluation").joinpath("page.html").read_text(encoding="utf-8"))
    failures: dict[str, list[Exchange]] = {}
    for exchange in sorted(run.under(), key=lambda each: (each.item.language != "en", GROUPS.index(each.item.group))):
        if not exchange.verdict.final:
            speaker = "English" if exchange.item.language == "en" else "Arabic"
            failures.setdefault(f"{speaker}, {label(exchange.item.group)}", []).append(exchange)
    return template.render(
        figures=figures,
        speech=list(speech_lines(figures)),
        tables=list(tables(figures)),
        groups=[(group, label(group)) for group in GROUPS if figures[group]["count"]],
        points=_points(figures),
        failures=failures,
        false_alarms=[each for each in run.under() if each.questions and each.verdict.final and not each.item.errors],
        judgements=run.judgements,
        sound=lambda exchange, part: _embedded(run, exchange, part),
        signature=signature_line(figures["signature"]),
    )


def _points(figures: Figures) -> list[dict[str, object]]:
    """Transfer against questions, for each condition. Those that differ only in `cost` lie on one curve."""
    points = []
    for name, condition in figures.get("conditions", {}).items() if figures["all"]["count"] else ():
        shipped = figures["signature"]["question_cost"] if name == MAIN else None
        cost = float(name.removeprefix(COST)) if name.startswith(COST) else shipped
        place = {"questions": condition["english"]["questions"], "final": condition["all"]["final"]}
        points.append({"name": name, "cost": cost, "is_main": name == MAIN, **place})
    return points


def _embedded(run: Run, exchange: Exchange, part: str) -> str | None:
    """MP3, which is small and plays in every browser."""
    if not (clip := run.sound(exchange, part)):
        return None
    encoded = io.BytesIO()
    soundfile.write(encoded, clip.at_rate(RECOGNITION_RATE).samples.clip(-1, 1), RECOGNITION_RATE, format="MP3")
    return "data:audio/mpeg;base64," + base64.b64encode(encoded.getvalue()).decode()
