"""A whole conversation, followed by its sound alone. The screen is never looked at. Speech is synthetic."""

import numpy as np
from rapidfuzz.fuzz import partial_ratio
from scipy.signal import correlate

from s2s.audio.clip import RECOGNITION_RATE, TimeSpan
from s2s.audio.cues import NOTES, cue
from s2s.recognition.engine import load_recognizer
from s2s.synthesis.voice import load_voice, voice_named

# Every question is about a name. eSpeak is not understood when it says the Arabic for "yes", so that is a rephrasing.
ANSWERS = {"1": "Yes, it is.", "2": "مرحبا. شكرا."}
QUIET = 0.6  # seconds after which the speech may be over


def cues_in(clip):
    """The end and the name of each, in order. A cue is known by its last note, which no voice comes near."""
    samples, found = clip.at_rate(RECOGNITION_RATE).samples.astype(float), []
    squares = np.cumsum(np.concatenate(([0], samples**2)))
    for name, notes in NOTES.items():
        note = cue(name).samples[-round(notes[-1][1] * RECOGNITION_RATE) :].astype(float)
        if len(samples) > len(note):
            energies = np.maximum(squares[len(note) :] - squares[: -len(note)], 1)
            ends = np.flatnonzero(correlate(samples, note, "valid") > 0.93 * np.sqrt(energies * (note @ note)))
            found += [((end + len(note)) / RECOGNITION_RATE, name) for end in ends[np.diff(ends, prepend=-9999) > 800]]
    # The heard cue is like the first note of the listening cue.
    firsts = [end - 0.09 for end, name in found if name == "listening"]
    return sorted(each for each in found if each[1] != "heard" or all(abs(each[0] - end) > 0.06 for end in firsts))


def holds(clip, words, language):
    heard = load_recognizer(language).recognize(clip, language).text.lower()
    print(f"Waiting for {words!r}, heard {heard!r}")
    return len(heard) >= len(words) and partial_ratio(words, heard) >= 70


class Person:
    """Who presses keys, speaks and listens. Each wait takes up where the last left off."""

    def __init__(self, terminal, room, played):
        self._terminal, self._room, self._played, self._from = terminal, room, played, 0.0

    def _unheard(self):
        clip = self._played()
        return clip.cut(TimeSpan(self._from, clip.duration))

    def hears_cue(self, name):
        self._terminal.wait(lambda: name in [each for _, each in cues_in(self._unheard())])
        self._from += next(end for end, each in cues_in(self._unheard()) if each == name)

    def hears(self, words, language="en", *, at_the_end=False):
        """Speech with these words and then quiet, or the start of a question. It returns the cues that came with it."""
        tried = [0]

        def is_said():
            clip = self._unheard()
            loud = np.flatnonzero(np.abs(clip.samples) > 0.02)
            if "question" in [name for _, name in cues_in(clip)]:
                return len(loud) > 0.6 * clip.rate
            if len(loud) < clip.rate // 10 or loud[-1] <= tried[-1] or loud[-1] > (clip.duration - QUIET) * clip.rate:
                return False
            tried.append(loud[-1] + clip.rate // 10)
            last_line = max([0, *loud[1:][np.diff(loud) > 0.4 * clip.rate]]) / clip.rate
            return holds(clip.cut(TimeSpan(last_line - 0.3, clip.duration)) if at_the_end else clip, words, language)

        self._terminal.wait(is_said)
        clip = self._unheard()
        self._from += clip.duration
        return [name for _, name in cues_in(clip)]

    def begins(self, key, text):
        self._terminal.press(key)
        self.hears_cue("listening")
        # eSpeak is the one Arabic voice that every machine has.
        self._room.say((load_voice("en") if key == "1" else voice_named("espeak-ar")).speak(text))

    def says(self, key, text):
        self.begins(key, text)
        self._terminal.press(" ")
        self.hears_cue("heard")

    def gets_across(self, key, text, words):
        """The other person hears these words. It returns the number of questions that it took."""
        self.says(key, text)
        for questions in range(5):
            # Heard as English, an echo in Arabic would be translated by the recognizer itself.
            cues = self.hears(words, "ar") if key == "1" else self.hears(words, at_the_end=True)
            if cues != ["question"]:
                assert cues == []
                return questions
            self.says(key, ANSWERS[key])
        raise AssertionError("The questions do not end.")


def test_ten_turns_with_questions_on_both_sides_and_a_lost_microphone(room, open_talk):
    with (
        room.listening() as played,
        open_talk(ready=False, settings="") as terminal,
    ):
        person = Person(terminal, room, played)
        terminal.wait(lambda: np.count_nonzero(played().samples) > 5 * played().rate, patience=900)
        terminal.press(" ")  # the introduction need not be heard out
        person.hears("introduce myself in arabic")

        person.gets_across("1", "Thank you very much.", "شكرا")
        person.gets_across("2", "مرحبا. شكرا.", "thank")
        assert person.gets_across("1", "Hello, my name is Rosenberg.", "مرحبا") > 0
        assert person.gets_across("2", "السلام عليكم، اسمي كوالسكي.", "thank") > 0

        person.begins("1", "Give him the tablets")
        with room.microphone.unplugged():
            person.hears_cue("failure")
            person.hears("i did not translate that")
        person.hears("works again")

        person.gets_across("1", "No, thank you.", "شكرا")
        person.says("1", "")
        assert person.hears("i heard nothing") == ["failure"]
        person.gets_across("2", "شكرا.", "thank")

        terminal.press("q")
        assert terminal.exit_status() == 0
