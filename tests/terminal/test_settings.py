import re
from contextlib import suppress
from dataclasses import fields
from pathlib import Path

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from s2s.errors import InputError
from s2s.folders import home_folder
from s2s.settings import Settings, read_settings
from s2s.terminal.keys import DEFAULT_KEYS

NAMES = [field.name for field in fields(Settings)]


def read(text, encoding="utf-8"):
    (home_folder() / "settings.toml").write_bytes(text.encode(encoding))
    return read_settings()


@pytest.mark.parametrize("encoding", ["utf-8", "utf-8-sig", "utf-16"])
def test_letter_case_and_encoding_do_not_count(encoding):
    text = 'Arabic =\u00a0“ACM”\r\nKEEP = " Text"\r\nHands-Free = True\r\nintroduction = "Off"\r\nmicrophone = 2\r\n'
    assert read(text, encoding) == Settings("acm", keep="text", hands_free=True, introduction=False, microphone="2")


def test_an_assigned_key_replaces_its_actions_own_and_is_taken_from_any_other():
    keys = read('[keys]\nenglish = ["Page Up", 1]\narabic = "Space"\neither = "Left Arrow"\nquit = []').keys
    assert [keys[action] for action in ("english", "arabic", "either")] == [("pageup", "1"), ("space",), ("left",)]
    assert (keys["end"], keys["back"], keys["quit"], keys["type"]) == (("enter",), (), (), ("t",))


@pytest.mark.parametrize(
    ("text", "cause"),
    [
        ('arabic = "en"', "arabic is 'en': use ar, acm"),
        ("keep = true", "keep is True: use nothing, text, audio"),
        ("keep = text", "line 1"),
        ('plain = "maybe"', "use true or false"),
        ("pause = nan", "seconds from 0.3 to 5"),
        ("microphone = [1]", "s2s talk --devices"),
        ("volume = 3", "no setting 'volume'"),
        ('keys = "1"', "keys is a table"),
        ('[keys]\nkeep = "text"', "Other settings go above"),
        ('[keys]\nenglish = "pedal"', "no key 'pedal'"),
        ('[keys]\nenglish = "F1"\narabic = "f1"', "given to both english and arabic"),
    ],
)
def test_a_mistake_is_named_in_one_line(text, cause):
    with pytest.raises(InputError, match=rf"^In .*settings\.toml: .*{re.escape(cause)}.*$"):
        read(text)


@settings(suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(
    st.sampled_from([*NAMES, "keys.end"]),
    st.sampled_from(["1", "-1", "0.5", "inf", "true", '""', '"ar"', "[]", "[[1]]", "{a = 1}", "2020-01-01"]),
)
def test_any_value_is_refused_or_has_the_settings_type(name, value):
    with suppress(InputError):
        chosen = read(f"{name} = {value}")
        assert all(isinstance(getattr(chosen, each.name), each.type) for each in fields(Settings)[:-1])


def test_the_manual_has_every_setting_and_a_valid_example():
    manual = (Path(__file__).parents[2] / "docs" / "settings.md").read_text(encoding="utf-8")
    assert all(re.search(rf"`\[?{name}\]?`", manual) for name in [*NAMES, *DEFAULT_KEYS])
    assert read(re.search(r"```toml(.*?)```", manual, re.DOTALL)[1]) != Settings()
