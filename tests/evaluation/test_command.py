import base64
import io
import json
import re

import pytest
import soundfile

from s2s.audio.files import write_clip
from s2s.evaluation.items import ERRORS
from s2s.evaluation.runs import Run
from s2s.evaluation.scenarios import read_items
from s2s.evaluation.voices import Voices
from s2s.recognition.whisper import WhisperRecognizer
from s2s.synthesis.voice import load_voice


def test_the_figures_keep_errors_ordinary_sentences_and_arabic_apart(table, evaluate):
    status, figures, _ = evaluate(table(), "--text", "--json")
    assert status == 0
    assert all({"count", "initial", "final"} <= set(figures[key]) for key in (*ERRORS, "all"))
    assert [figures[key]["count"] for key in ("all", "ordinary", "arabic", "idiom")] == [2, 1, 1, 0]
    assert [figures["word"][key] for key in ("initial", "final", "correct", "asked")] == [0, 1, 1, 1]
    assert figures["ordinary"]["false_alarms"] == 0
    assert figures["all"]["word_error"] is None


def test_comparisons(table, evaluate):
    conditions = evaluate(table(), "--text", "--json", "--compare", "all")[1]["conditions"]
    off, rephrase = conditions["clarification off"], conditions["rephrase only"]
    assert (off["all"]["questions"], off["paired"]["lost"]) == (0, ["a-2"])
    assert rephrase["all"]["questions"] > 0
    assert "a-2" not in rephrase["paired"]["lost"]
    assert conditions["question cost 0.9"]["all"]["questions"] < conditions["question cost 0.1"]["all"]["questions"]


def test_a_saved_run_is_reported_again_and_compared(tmp_path, rows, table, evaluate):
    first = evaluate(table(), "--text", "--json", "--save", tmp_path / "one")[1]
    assert evaluate("--report", tmp_path / "one", "--json")[1] == first
    assert "empty folder" in evaluate(table(), "--text", "--save", tmp_path / "one")[2]
    rows[2][-1] = "Bring the blanket to my tent."
    against = evaluate(table(), "--text", "--json", "--against", tmp_path / "one")[1]["against"]
    assert (against["word"]["difference"], against["all"]["lost"]) == (-1, ["a-2"])
    assert "against the other run" in evaluate("--report", tmp_path / "one", "--against", tmp_path / "one")[1]

    head = tmp_path / "one" / "run.json"
    head.write_text(json.dumps({"format": 99}))
    assert "format 99" in evaluate("--report", tmp_path / "one")[2]
    head.write_text("{")
    assert "damaged" in evaluate("--report", tmp_path / "one")[2]


def test_the_page_shows_failures_as_text(tmp_path, rows, table, evaluate):
    rows[1][3], rows[1][6] = "Where is the <script>hospital</script>?", "مطار"
    assert evaluate(table(), "--text", "--compare", "all", "--html", tmp_path / "page.html")[0] == 0
    page = (tmp_path / "page.html").read_text(encoding="utf-8")
    assert "&lt;script&gt;hospital" in page
    assert not re.search("<script|<link|https?:", page)
    assert 'dir="rtl">مطار' in page
    assert page.count("<svg") == 2
    assert 'id="a-2"' not in page


def test_a_spoken_run_hears_each_sound_once_and_plays_its_failures(tmp_path, rows, table, evaluate, monkeypatch):
    heard, recognize = [], WhisperRecognizer.recognize
    monkeypatch.setattr(WhisperRecognizer, "recognize", lambda *a, **k: heard.append(a) or recognize(*a, **k))
    rows[1][6] = "مطار"
    del rows[2:]
    figures = evaluate(table(), "--json", "--noise", 25, "--compare", "all", "--html", tmp_path / "page.html")[1]
    assert len({id(call[1]) for call in heard}) == len(heard) > 0
    assert figures["ordinary"]["word_error"] < 0.5
    assert figures["speech"]["english"][0].startswith(("en_US-john", "en_GB-cori"))
    sounds = re.findall('src="data:audio/mpeg;base64,(.*?)"', (tmp_path / "page.html").read_text(encoding="utf-8"))
    assert len(sounds) >= 2
    assert soundfile.info(io.BytesIO(base64.b64decode(sounds[0]))).duration > 1


def test_a_seed_gives_the_same_sound_and_noise_is_as_loud_as_asked(table):
    item = read_items([table()])[0]
    clean, again, noisy = (Voices(1, noise).opening(item).clip.samples for noise in (None, None, 20))
    assert (clean == again).all()
    assert (noisy - clean).std() / clean.std() == pytest.approx(0.1, rel=0.02)
    crowded = Voices(1, babble=20).opening(item).clip.samples
    assert (crowded - clean).std() / clean.std() == pytest.approx(0.1, rel=0.02)


def test_recordings_take_the_place_of_the_voices(tmp_path, table, evaluate):
    assert "such as a-1.wav" in evaluate(table(), "--recordings", tmp_path)[2]
    write_clip(tmp_path / "A-1.wav", load_voice("en").speak("The children are at school."))
    figures = evaluate(table(), "--recordings", tmp_path, "--json")[1]
    assert figures["speech"] == {"english": ["recording"], "arabic": []}
    assert (figures["ordinary"]["count"], figures["ordinary"]["final"]) == (1, 0)


def test_the_judge_sees_no_stage_resumes_and_is_compared(tmp_path, table, evaluate):
    evaluate(table(), "--text", "--save", tmp_path / "run")
    _, figures, shown = evaluate("--judge", tmp_path / "run", "--text", "--json", typed="what\ny\n")
    assert "initial" not in shown
    assert "final" not in shown
    assert figures["judge"]["initial"]["count"] + figures["judge"]["final"]["count"] in (1, 2)
    _, figures, shown = evaluate("--judge", tmp_path / "run", "--text", "--json", typed="y\n" * 9)
    assert "Translation 1 of" not in shown
    initial = figures["judge"]["initial"]
    assert (initial["count"], initial["judge"], initial["kappa"]) == (4, 1, 0)
    assert initial["agreement"] == initial["automatic"] < 1


def test_a_live_run_resumes_after_an_interruption(tmp_path, rows, table, evaluate):
    del rows[3:]
    live = table(), "--live", tmp_path / "run", "--text", "--json"
    _, figures, shown = evaluate(*live, typed=f"{rows[1][3]}\n{rows[2][3]}\n")
    assert "Utterance 2 of 2" in shown
    assert figures["english"]["count"] == 1
    with (tmp_path / "run" / "exchanges.jsonl").open("a") as file:
        file.write('{"item": {"scen')
    _, figures, shown = evaluate(*live, typed=f"{rows[2][3]}\n{rows[2][-1]}\n")
    assert "Utterance 1 of 2" not in shown
    assert figures["word"]["final"] == 1
    assert [turn.kind for turn in Run.load(tmp_path / "run").exchanges[1].turns] == ["question", "translation"]
    assert "differs in to" in evaluate(*live, "--to", "acm")[2]


def test_practice_is_not_counted(tmp_path, table, evaluate):
    shown = evaluate(table(), "--live", tmp_path / "run", "--text", "--practice", typed="Good morning.\n")[2]
    assert "Practice (not counted) 2 of" in shown
    assert Run.load(tmp_path / "run").exchanges == []


@pytest.mark.parametrize(
    ("arguments", "cause"),
    [
        (("--text", "--noise", "0"), "--text cannot be used with --noise"),
        (("--dev", "mine.tsv"), "--dev cannot be used with scenario files"),
        (("--practice",), "needs --live"),
        (("--html", "no/such/page.html"), "a folder that exists"),
        (("--report", "."), "not a saved run"),
        (("missing.tsv",), "missing.tsv: No such file"),
    ],
)
def test_mistakes_are_refused_before_the_run(evaluate, arguments, cause):
    status, out, error = evaluate(*arguments)
    assert (status, out) == (1, "")
    assert cause in error
