import os
import signal
import sys

import pexpect

from s2s.terminal.direction import visual


def test_keys_correct_undo_and_post_edit_and_a_kill_loses_nothing(misheard, records):
    arguments = ["-m", "s2s", "review", "--tolerance", "0", "--bidi", "s2s"]
    environment = os.environ | {"TERM": "xterm"}
    terminal = pexpect.spawn(sys.executable, arguments, env=environment, encoding="utf-8", timeout=60)
    script = [
        ("only shown", ""),
        ("[chicken]", ""),
        ("quit", "d"),
        ("Many need clean", ""),
        ("quit", "ع"),  # u, on an Arabic keyboard
        ("[chicken]", ""),
        ("quit", "e"),
        ("goes back", "\x03"),
        ("quit", "e"),
        ("goes back", "\x15children\r"),
        ("Many children need", ""),
        ("quit", "n"),
        ("must appear", "e"),
        ("goes back", "\x15يحتاج الصغار ماء\r"),
        ("No translation is left", "u"),
        ("must appear", "e"),
        ("goes back", "\x15يحتاج الأطفال ماء\x0c"),  # drawn again in full
        (visual("يحتاج الأطفال ماء", right_to_left=True)[:3], "\r"),
        ("No translation is left", ""),
    ]
    try:
        for shown, keys in script:
            terminal.expect_exact(shown)
            terminal.send(keys)
    finally:
        terminal.kill(signal.SIGKILL)
        terminal.wait()
    turn = records.turn(misheard.id)
    assert (turn.heard, turn.text) == ("Many children need clean water.", "يحتاج الأطفال ماء")
