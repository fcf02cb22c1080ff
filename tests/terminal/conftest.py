"""A virtual microphone and loudspeaker, each on a private PulseAudio, and `s2s talk` in a pseudo-terminal."""

import os
import re
import shutil
import signal
import subprocess
import sys
import tempfile
import time
from contextlib import ExitStack, contextmanager
from pathlib import Path

import numpy as np
import pytest

from s2s.audio.clip import Clip
from s2s.audio.files import write_clip

PATIENCE = 900  # seconds; the first start fetches and compiles the models
RATE = 44_100  # Hz
# "echoing" is a loudspeaker that plays straight into the microphone.
ALSA = """
pcm.!default {{ type asym playback.pcm "vspeaker" capture.pcm "vmic" }}
pcm.vmic {{ type pulse server "{microphone}" device "vmic.monitor" }}
pcm.echoing {{ type pulse server "{microphone}" device "vmic" }}
pcm.vspeaker {{ type pulse server "{loudspeaker}" device "vspeaker" }}
pcm.earpiece {{ type pulse server "{earpiece}" device "earpiece" }}
"""
# The real command, but Piper always says a sentence one way, and only names are asked about.
STEADY_TALK = """
import dataclasses, sys
from s2s.commands.main import main
from s2s.detectors import name
from s2s.dialogue import conversation
from piper import PiperConfig

read = PiperConfig.from_dict
PiperConfig.from_dict = lambda config: dataclasses.replace(read(config), noise_scale=0, noise_w_scale=0)
conversation.installed_detectors = lambda: dict(name=name.detect)
{changes}
sys.exit(main(["talk", *sys.argv[1:]]))
"""


def until(is_true, describe, pause=lambda: time.sleep(0.05), patience=PATIENCE):
    deadline = time.monotonic() + patience
    while not is_true():
        assert time.monotonic() < deadline, describe()
        pause()


class Device:
    """It has a sound server to itself, so that it can be unplugged alone."""

    def __init__(self, folder, name, rate):
        self.folder, self.name, self.rate = folder / name, name, rate
        self.folder.mkdir()
        self.address = f"unix:{self.folder}/socket"
        self.environment = {"PULSE_CLIENTCONFIG": str(folder / "client.conf"), "PULSE_COOKIE": str(folder / "cookie")}

    def plug_in(self):
        modules = [f"module-null-sink sink_name={self.name} norewinds=1 rate={self.rate} channels=2"]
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

    @contextmanager
    def unplugged(self):
        self.unplug()
        try:
            yield
        finally:
            self.plug_in()

    def say(self, clip):
        """It returns when all of it has reached the microphone."""
        write_clip(self.folder / "turn.wav", clip)
        assert self._start("paplay", self.folder / "turn.wav").wait() == 0

    @contextmanager
    def listening(self):
        """It gives a function that returns what it has played so far."""
        path = self.folder / "played.raw"
        options = [f"--device={self.name}.monitor", "--format=float32le", "--channels=1", f"--rate={RATE}"]
        with path.open("wb") as file:
            recorder = self._start("parec", *options, "--latency-msec=50", stdout=file)
        try:
            until(lambda: path.stat().st_size, lambda: "parec recorded nothing", patience=60)
            yield lambda: Clip(np.fromfile(path, np.float32), RATE)
        finally:
            recorder.terminate()
            recorder.wait()

    def _start(self, *command, stdout=subprocess.DEVNULL):
        environment = os.environ | self.environment | {"PULSE_SERVER": self.address}
        return subprocess.Popen(command, env=environment, stdout=stdout, stderr=subprocess.DEVNULL)


class Room:
    def __init__(self, folder):
        self.microphone = Device(folder, "vmic", 48_000)
        self.loudspeaker, self.earpiece = (Device(folder, name, RATE) for name in ("vspeaker", "earpiece"))
        self.devices = {"microphone": self.microphone, "loudspeaker": self.loudspeaker, "earpiece": self.earpiece}
        self.say, self.listening = self.microphone.say, self.loudspeaker.listening
        (folder / "asound.conf").write_text(ALSA.format(**{key: each.address for key, each in self.devices.items()}))
        (folder / "client.conf").write_text("autospawn = no\n")
        self.environment = self.microphone.environment | {
            "ALSA_CONFIG_PATH": str(folder / "asound.conf"),
            "PULSE_SERVER": f"unix:{folder}/none",
        }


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

    @property
    def state(self):
        return "".join(re.findall(r"(?m)^input [█·]+ +(.*)", self.text))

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
        self.press(" ")
        self.wait_until_ready()

    def wait_until_ready(self):
        self.wait(lambda: self.state == "Ready")

    @property
    def is_sane(self):
        """Whether it echoes and reads whole lines again, and everything was drawn on the alternate screen."""
        import termios

        modes = termios.ECHO | termios.ICANON | termios.ISIG
        outside = re.sub(rb"\x1b\[\?1049h.*?\x1b\[\?1049l", b"", self.written, flags=re.DOTALL)
        return (
            termios.tcgetattr(self.process.child_fd)[3] & modes == modes
            and not self.screen.cursor.hidden
            and self.written.count(b"\x1b[>31u") == self.written.count(b"\x1b[<u")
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
        self._stream.feed(re.sub(rb"\x1b\[[<>]\d*u", b"", data))  # pyte would print a part of these
        return True


@pytest.fixture(scope="session")
def room():
    if not shutil.which("pulseaudio"):
        (pytest.fail if os.environ.get("CI") == "true" else pytest.skip)("pulseaudio is not installed")
    # A socket's path must be shorter than pytest's own folders may be.
    with tempfile.TemporaryDirectory(prefix="s2s-") as folder, ExitStack() as stack:
        room = Room(Path(folder))
        for device in room.devices.values():
            stack.callback(device.unplug)
            device.plug_in()
        yield room


@pytest.fixture(scope="session")
def open_terminal(tmp_path_factory):
    @contextmanager
    def opened(environment, *arguments, ready=True, settings="introduction = false"):
        home = tmp_path_factory.mktemp("home")
        (home / "settings.toml").write_text(settings)
        terminal = Terminal({"S2S_HOME": str(home)} | environment, arguments)
        try:
            if ready:
                terminal.wait(" Ready", PATIENCE)
            yield terminal
        finally:
            print(terminal.text.strip())  # pytest shows it if the test fails
            terminal.process.kill(signal.SIGKILL)
            until(lambda: not terminal.process.isalive(), lambda: "it does not end")
            terminal.process.close()

    return opened


@pytest.fixture(scope="session")
def open_talk(room, open_terminal):
    """`s2s talk` in the room. `changes` is Python that runs first."""

    def opened(*options, changes="", term="xterm", **others):
        script = STEADY_TALK.format(changes=changes)
        return open_terminal(room.environment | {"TERM": term}, "-c", script, *options, **others)

    return opened
