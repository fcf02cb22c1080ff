"""What stops `s2s talk` from starting is said in one line, before any model is touched."""

import subprocess
import sys

import pytest

WITHOUT_PORTAUDIO = """
import ctypes.util, sys
from s2s.commands.main import main

ctypes.util.find_library = lambda name: None
sys.exit(main(["talk"]))
"""
linux_only = pytest.mark.skipif(sys.platform != "linux", reason="it takes the devices away from ALSA")


def refusal(open_terminal, folder, *arguments):
    (folder / "asound.conf").write_text("pcm.!default { type pulse }")  # a sound server that is not there
    environment = {
        "ALSA_CONFIG_PATH": str(folder / "asound.conf"),
        "PULSE_SERVER": f"unix:{folder}/none",
        "S2S_CACHE": str(folder / "cache"),
    }
    with open_terminal(environment, *arguments, ready=False) as terminal:
        assert terminal.exit_status() == 1
    assert not (folder / "cache").exists()
    [line] = terminal.written.decode().splitlines()
    return line


@linux_only
def test_no_device(open_terminal, tmp_path):
    line = refusal(open_terminal, tmp_path, "-m", "s2s", "talk")
    assert "No microphone was found: plug one in" in line or "PortAudio is not installed" in line


@linux_only
def test_no_portaudio(open_terminal, tmp_path):
    assert "apt install libportaudio2" in refusal(open_terminal, tmp_path, "-c", WITHOUT_PORTAUDIO)


def test_no_terminal():
    done = subprocess.run([sys.executable, "-m", "s2s", "talk"], input="", capture_output=True, text=True, check=False)
    [line] = done.stderr.splitlines()
    assert (done.returncode, done.stdout) == (1, "")
    assert "Standard input is not a terminal" in line
    assert "--stdio" in line
