import pytest
from hypothesis import given
from hypothesis import strategies as st

from s2s.terminal.kitty import KittyParser


def keys_in(*chunks):
    presses = []
    parser = KittyParser(presses.append)
    for chunk in chunks:
        parser.feed(chunk)
    parser.flush()
    return [
        "-" * getattr(press, "released", 0)
        + "+" * getattr(press, "repeated", 0)
        + getattr(press.key, "value", press.key)
        for press in presses
    ]


SENT = {
    "\x1b[49;;49u\x1b[49;1:2;49u\x1b[49;1:3u": ["1", "+1", "-1"],
    "\x1b[57441;2u\x1b[38:49;2;49u\x1b[57441;1:3u\x1b[38;1:3u": ["1", "-1"],  # Shift and & on a French keyboard
    "\x1b[57400;129;49u\x1b[57400;129:3u": ["1", "-1"],  # the keypad
    "\x1b[6~\x1b[6;1:3~": ["pagedown", "-pagedown"],
    "\x1b[1;129C\x1b[1;129:3C": ["right", "-right"],  # with Num Lock
    "\x1b[P\x1b[13~\x1b[57376u": ["f1", "f3", "f13"],
    "\x1b[13u\x1b[13;1:3u\x1b[27u": ["c-m", "-c-m", "escape"],
    "\x1b[99;5u\x1b[1572::99;5u": ["c-c", "c-c"],  # also on an Arabic keyboard
    "\x1b[0;;1604:1575u": ["ل", "ا"],
    "a\x1b[A\x1b": ["a", "up", "escape"],
    "\x1b[200~q\x1b[113u\x1b[201~q": ["<bracketed-paste>", "q"],
}


@pytest.mark.parametrize(("sent", "keys"), SENT.items())
def test_keys_are_read_however_their_codes_are_split(sent, keys):
    for cut in range(len(sent)):
        assert keys_in(sent[:cut], sent[cut:]) == keys


@given(st.lists(st.tuples(st.text("0123456789:;", max_size=30), st.sampled_from("u~ABPm"))))
def test_no_code_stops_the_keys_after_it(sequences):
    sent = "".join(f"\x1b[{numbers}{final}" for numbers, final in sequences)
    assert keys_in(sent, "\x1b[201~\x1b[113u")[-1] == "q"
