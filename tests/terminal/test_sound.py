"""The microphone and the loudspeaker alone. Each runs in a process of its own, since PortAudio starts only once."""

import os
import subprocess
import sys

import numpy as np

from s2s.audio.clip import Clip
from s2s.audio.files import read_clip, write_clip

RECORD = """
import sys, time
from s2s.audio.files import write_clip
from s2s.audio.microphone import Microphone

with Microphone() as microphone:
    print("open", flush=True)
    while microphone.level < -30:
        time.sleep(0.005)
    recording = microphone.begin()
    while microphone.level > -60:
        time.sleep(0.005)
    microphone.end(recording, not_before=0)
    write_clip(sys.argv[1], recording.clip())
"""
PLAY = """
import sys, time
from s2s.audio.files import read_clip
from s2s.audio.loudspeaker import Loudspeaker

with Loudspeaker(sys.exit) as loudspeaker:
    loudspeaker.play(read_clip(sys.argv[1], 10))
    while loudspeaker.busy:
        time.sleep(0.01)
"""
TONE = Clip(np.float32(0.5) * np.sin(np.arange(16_000, dtype=np.float32) * np.float32(0.2)), 16_000)


def seconds_of_tone(clip):
    return float(np.sum(clip.samples**2) / np.mean(TONE.samples**2) / clip.rate)


def test_a_sound_that_began_before_the_turn_is_kept_whole(room, tmp_path):
    command = [sys.executable, "-c", RECORD, tmp_path / "turn.wav"]
    with subprocess.Popen(command, env=os.environ | room.environment, stdout=subprocess.PIPE) as process:
        try:
            assert process.stdout.readline() == b"open\n"
            room.say(Clip(np.pad(TONE.samples, TONE.rate // 2), TONE.rate))
            assert process.wait(120) == 0
        finally:
            process.kill()
    turn = read_clip(tmp_path / "turn.wav", 120)
    assert np.abs(turn.samples[: turn.rate // 100]).max() < 0.01
    assert abs(seconds_of_tone(turn) - TONE.duration) < 0.02


def test_nothing_is_cut_from_either_end_of_a_clip(room, tmp_path):
    write_clip(tmp_path / "tone.wav", TONE)
    with room.listening() as played:
        command = [sys.executable, "-c", PLAY, tmp_path / "tone.wav"]
        subprocess.run(command, env=os.environ | room.environment, check=True, timeout=120)
        assert abs(seconds_of_tone(played()) - TONE.duration) < 0.02


def test_the_doctor_passes_devices_that_work(room):
    command = [sys.executable, "-m", "s2s", "doctor"]
    done = subprocess.run(command, env=os.environ | room.environment, capture_output=True, text=True, check=False)
    assert done.returncode == 0, done.stdout
    assert done.stdout.count(" Hz") == 2
