import json
import subprocess
import sys

import pytest
from hypothesis import given
from hypothesis import strategies as st

from s2s.commands.main import main
from s2s.errors import InputError
from s2s.learning.lessons import Correction, KnownWord, Lessons, Mark, Outcome, Term
from s2s.learning.pack import packed, unpacked
from s2s.learning.teaching import teach
from s2s.recognition.hypothesis import Hypothesis
from s2s.translation.loading import load_translator

PAIRS = "English,Arabic\nThe pump is out of order.,الطرمبة خربانة.\nThe road is closed.,الدرب مسدود.\n"


@pytest.fixture
def s2s(capsys):
    def run(*arguments):
        status = main([str(each) for each in arguments])
        return status, "".join(capsys.readouterr())

    return run


def saved(folder, text, name="file.csv"):
    (folder / name).write_text(text, encoding="utf-8")
    return folder / name


def stored():
    return [each.lesson for each in Lessons().listed()]


def test_a_file_is_learned_once_listed_and_undone(s2s, tmp_path):
    path = saved(tmp_path, PAIRS)
    assert "Learned 2 lessons (Iraqi Arabic)" in s2s("learn", path, "--to", "acm")[1]
    said = Hypothesis.typed("the road is closed", "en")
    assert load_translator().translate(said, "acm").text == "الدرب مسدود."
    assert "Nothing new" in s2s("learn", path, "--to", "acm")[1]
    assert "2  correction  acm  The road is closed.  =  الدرب مسدود." in s2s("learn", "--list")[1]
    assert s2s("learn", "--undo", "2") == (0, "Took back 1 lesson.\n")
    assert not load_translator().translate(said, "acm").taught
    assert s2s("learn", "--undo", "b1")[0] == 0
    assert s2s("learn", "--undo", "b1")[0] == 1
    assert not stored()


@pytest.mark.parametrize("command", [["learn"], ["glossary", "import"]])
def test_a_bad_row_in_any_file_is_named_and_nothing_changes(s2s, tmp_path, command):
    status, said = s2s(*command, saved(tmp_path, PAIRS), saved(tmp_path, PAIRS + "um,تمام\n", "bad.csv"))
    assert (status, "bad.csv, row 4" in said, stored()) == (1, True, [])


def test_a_pack_moves_every_kind_of_lesson(s2s, tmp_path, monkeypatch):
    teach(
        [Correction("Stay here.", "ابقي هنا."), Mark("Go.", "تعال.", good=False), Term("tent", "جادر", "acm")], "test"
    )
    teach([KnownWord("Qayyarah", "en"), Outcome("small", 0.5, True, "one")], "test")
    lessons, pack = stored(), tmp_path / "team.json"
    assert s2s("learn", "--pack", saved(tmp_path, PAIRS))[0] == 1
    assert s2s("learn", "--pack", pack)[0] == 0
    monkeypatch.setenv("S2S_HOME", str(tmp_path / "colleague"))
    assert s2s("learn", saved(tmp_path, pack.read_text(encoding="utf-8")[:-20], "cut.json"))[0] == 1
    assert s2s("learn", pack)[0] == 0
    assert stored() == lessons


@given(
    st.sampled_from(["kind", "en", "variety", "side", "good"]),
    st.none() | st.integers() | st.text() | st.lists(st.none()),
)
def test_a_changed_pack_is_read_as_it_stands_or_refused(field, value):
    pack = json.loads(packed([Mark("Go.", "اذهب.")]))
    pack["lessons"][0][field] = value
    if field == "en" and isinstance(value, str):
        assert unpacked(json.dumps(pack).encode(), "pack")[0].en == value
    else:
        with pytest.raises(InputError, match="lesson 1"):
            unpacked(json.dumps(pack).encode(), "pack")


def test_terms_are_added_in_either_order_replaced_and_removed(s2s):
    assert s2s("glossary", "add", "عيادة", "Clinic") == (0, "Added Clinic = عيادة\n")
    s2s("glossary", "add", "clinic", "مستوصف")
    s2s("glossary", "add", "tent", "جادر", "--to", "acm")
    assert s2s("glossary", "list")[1] == "clinic = مستوصف\ntent = جادر (acm only)\n"
    assert s2s("glossary", "add", "clinic", "hospital")[0] == 1
    assert s2s("glossary", "remove", "المستوصف")[0] == 0
    assert s2s("glossary", "remove", "clinic")[0] == 1
    assert stored() == [Term("tent", "جادر", "acm")]


def test_of_two_translations_in_one_file_the_last_is_written_and_both_are_understood(s2s, tmp_path):
    path = saved(tmp_path, "bowser,صهريج\nbowser,تنكر\n")
    assert "2 terms" in s2s("glossary", "import", path)[1]
    assert "Nothing new" in s2s("glossary", "import", path)[1]
    assert "التنكر" in load_translator().translate(Hypothesis.typed("Where is the bowser?", "en"), "ar").text
    assert "bowser" in load_translator().translate(Hypothesis.typed("أين الصهريج؟", "ar"), "en").text


def test_the_glossary_command_loads_no_engine():
    script = (
        "import sys; from s2s.commands.main import main; main(['glossary', 'add', 'tent', 'جادر']); print(*sys.modules)"
    )
    loaded = subprocess.run([sys.executable, "-c", script], capture_output=True, encoding="utf-8", check=True).stdout
    assert not {"numba", "ctranslate2"} & set(loaded.split())
