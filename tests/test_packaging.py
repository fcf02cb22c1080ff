from importlib.metadata import requires

from packaging.requirements import Requirement


def test_the_newest_vosk_for_macos_is_allowed():
    [vosk] = [need for need in map(Requirement, requires("s2s")) if need.name == "vosk"]
    assert "0.3.44" in vosk.specifier
