"""A private PulseAudio with a virtual microphone and loudspeaker, and `s2s talk` in a pseudo-terminal."""

import os
import re
import shutil
import subprocess
import sys
import tempfile
import time
from contextlib import contextmanager
from pathlib import Path

import numpy as np
import pytest

from s2s.audio.clip import Clip
from s2s.audio.files import write_clip

PATIENCE = 900  # seconds; the first start fetches and compiles the models
RATE = 44_100  # Hz
DEVICES = {"vmic": "rate=48000 channels=2", "vspeaker": f"rate={RATE} channels=2"}


def until(is_true, describe, pause=lambda: time.sleep(0.05), patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not is_true():
        assert time.monotonic() < deadline, describe()
        pause()


class Room:
    def __init__(self, folder):
        self.folder = folder
        (folder / "asound.conf").write_text("pcm.!default { type pulse }\nctl.!default { type pulse }\n")
        (folder / "client.conf").write_text("autospawn = no\n")
        self.environment = {
            "ALSA_CONFIG_PATH": str(folder / "asound.conf"),
            "PULSE_CLIENTCONFIG": str(folder / "client.conf"),
            "PULSE_SERVER": f"unix:{folder}/socket",
            "PULSE_COOKIE": str(folder / "cookie"),
            "PULSE_SOURCE": "vmic.monitor",
            "PULSE_SINK": "vspeaker",
        }

    def plug_in(self):
        modules = [f"module-null-sink sink_name={name} norewinds=1 {form}" for name, form in DEVICES.items()]
        modules.append(
            f"module-native-protocol-unix socket={self.folder}/socket auth-anonymous=1 auth-cookie-enabled=0"
        )
        command = [
            "pulseaudio",
            "-n",
            "--exit-idle-time=-1",
            "--use-pid-file=no",
            "--disable-shm",
            "--log-target=stderr",
        ]
        own = dict.fromkeys(("HOME", "XDG_RUNTIME_DIR", "XDG_CONFIG_HOME"), str(self.folder))
        own |= dict.fromkeys(("DBUS_SESSION_BUS_ADDRESS", "DBUS_SYSTEM_BUS_ADDRESS"), f"unix:path={self.folder}/none")
        with (self.folder / "log").open("w") as log:
            self.daemon = subprocess.Popen(
                [*command, *(f"--load={module}" for module in modules)],
                env={"PATH": os.environ["PATH"], **own},
                stderr=log,
            )
        until(lambda: self._start("pactl", "info").wait() == 0, (self.folder / "log").read_text, patience=60)

    def unplug(self):
        self.daemon.terminate()
        self.daemon.wait()

    def say(self, clip):
        """It returns when all of it has reached the microphone."""
        write_clip(self.folder / "turn.wav", clip)
        assert self._start("paplay", "--device=vmic", self.folder / "turn.wav").wait() == 0

    @contextmanager
    def listening(self):
        """It gives a function that returns what the loudspeaker has played so far."""
        path = self.folder / "played.raw"
        options = ["--device=vspeaker.monitor", "--format=float32le", "--channels=1", f"--rate={RATE}"]
        with path.open("wb") as file:
            recorder = self._start("parec", *options, "--latency-msec=50", stdout=file)
        try:
            until(lambda: path.stat().st_size, lambda: "parec recorded nothing", patience=60)
            yield lambda: Clip(np.fromfile(path, np.float32), RATE)
        finally:
            recorder.terminate()
            recorder.wait()

    def _start(self, *command, stdout=subprocess.DEVNULL):
        return subprocess.Popen(command, env=os.environ | self.environment, stdout=stdout, stderr=subprocess.DEVNULL)


class Terminal:
    """Python, run with these arguments and seen through a terminal emulator. `written` is all that it sent."""

    def __init__(self, environment, arguments):
        import pexpect
        import pyte

        self.screen, self.written = pyte.Screen(100, 50), b""
        self._stream = pyte.ByteStream(self.screen)
        self.process = pexpect.spawn(
            sys.executable,
            list(map(str, arguments)),
            env=os.environ | {"TERM": "xterm"} | environment,
            dimensions=(self.screen.lines, self.screen.columns),
        )

    @property
    def text(self):
        return "\n".join(line.rstrip() for line in self.screen.display)

    def rows(self, label):
        return [line.removeprefix(label).strip() for line in self.screen.display if line.startswith(label + "  ")]

    def press(self, keys):
        self.process.send(keys.encode())

    def wait(self, wanted, patience=120):
        """For some text to be on the screen, or for a function to be true."""

        def read():
            assert self._read(), f"It has exited:\n{self.text}"

        until(wanted if callable(wanted) else lambda: wanted in self.text, lambda: self.text, read, patience)

    def type(self, text):
        self.press(f"t{text}\r")

    def start_again(self):
        self.press("nn")
        self.wait(
            lambda: self.rows("notice") == ["New conversation."] and not self.rows("English") + self.rows("Arabic")
        )
        self.wait(" Ready")

    @property
    def is_sane(self):
        """Whether it echoes and reads whole lines again, and everything was drawn on the alternate screen."""
        import termios

        modes = termios.ECHO | termios.ICANON | termios.ISIG
        outside = re.sub(rb"\x1b\[\?1049h.*?\x1b\[\?1049l", b"", self.written, flags=re.DOTALL)
        return (
            termios.tcgetattr(self.process.child_fd)[3] & modes == modes
            and not self.screen.cursor.hidden
            and re.sub(rb"\x1b\[[\d?;]*[a-zA-Z]", b"", outside).strip().endswith(b"Loading the models.")
        )

    def exit_status(self):
        until(lambda: not self._read(), lambda: self.text, lambda: None)
        self.process.wait()
        assert self.process.signalstatus is None, self.text
        return self.process.exitstatus

    def _read(self):
        import pexpect

        try:
            data = self.process.read_nonblocking(1 << 16, 0.1)
        except pexpect.TIMEOUT:
            return True
        except pexpect.EOF:
            return False
        self.written += data
        self._stream.feed(data)
        return True


@pytest.fixture(scope="session")
def room():
    if not shutil.which("pulseaudio"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("pulseaudio is not installed")
    # A socket's path must be shorter than pytest's own folders may be.
    with tempfile.TemporaryDirectory(prefix="s2s-") as folder:
        room = Room(Path(folder))
        try:
            room.plug_in()
            yield room
        finally:
            room.unplug()


@pytest.fixture(scope="session")
def open_terminal(tmp_path_factory):
    @contextmanager
    def opened(environment, *arguments, ready=True):
        terminal = Terminal({"S2S_HOME": str(tmp_path_factory.mktemp("home"))} | environment, arguments)
        try:
            if ready:
                terminal.wait(" Ready", PATIENCE)
            yield terminal
        finally:
            terminal.process.close(force=True)

    return opened
