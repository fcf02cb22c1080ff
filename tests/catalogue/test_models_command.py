import argparse
import json

import pytest

from s2s.catalogue.entries import Catalogue
from s2s.catalogue.kinds import KINDS
from s2s.catalogue.store import Store
from s2s.commands import models
from s2s.errors import S2SError


def s2s_models(*words):
    parser = argparse.ArgumentParser()
    models.add_arguments(parser)
    return models.run(parser.parse_args([str(word) for word in words]))


def chosen(role):
    return next(each.model for each in Store().status() if each.role == role)


def test_every_model_has_a_role_a_kind_and_a_source():
    catalogue = Catalogue.read()
    assert {name for names in catalogue.roles.values() for name in names} == set(catalogue.entries)
    for entry in catalogue.entries.values():
        assert entry.kind in KINDS
        assert bool(entry.repository and entry.files and entry.download_size) != bool(entry.source)
        assert all(file.endswith((".json", ".onnx", ".safetensors", ".spm")) for file in entry.files)  # no pickles


def test_listing_is_the_default_and_needs_no_network(hub, capsys):
    assert s2s_models() == 0
    listing = capsys.readouterr().out
    assert listing.index("whisper-small") < listing.index("whisper-base") < listing.index("vosk-en")
    assert "970 MB" in listing
    assert hub.requests == []


def test_a_voice_is_chosen_listed_and_removed(hub, capsys):
    s2s_models("use", "espeak-en")
    s2s_models("list")
    assert "* espeak-en" in capsys.readouterr().out
    assert chosen("voice-en") == "espeak-en"
    s2s_models("remove", "espeak-en")
    assert chosen("voice-en") is None


def test_a_voice_is_copied_from_another_machines_cache(request):
    store = Store()
    folder = store.folder(store.fetch("en_US-ljspeech-medium"))
    hub = request.getfixturevalue("hub")
    s2s_models("use", "en_US-ljspeech-medium", folder)
    assert (chosen("voice-en"), hub.requests) == ("en_US-ljspeech-medium", [])


@pytest.mark.parametrize(
    ("words", "message"),
    [
        (["fetch", "whisper-small", "whisper-huge"], "Unknown model 'whisper-huge'"),
        (["remove", "../.."], "Unknown model"),
        (["use", "vosk-en"], "s2s models use vosk-en FOLDER"),
        (["use", "vosk-en", "no-such-folder"], "no such folder"),
        (["use", "espeak-ar", "."], "takes no folder"),
    ],
)
def test_a_mistake_is_named_before_anything_is_fetched(hub, words, message):
    with pytest.raises(S2SError, match=message):
        s2s_models(*words)
    assert hub.requests == []


@pytest.mark.parametrize(
    ("name", "files", "message"),
    [
        ("vosk-ar", [], "not a Vosk model"),
        ("vosk-ar", ["final.mdl"], "Cannot load vosk-ar"),
        ("whisper-base", ["config.json"], "not a Whisper model"),
        ("whisper-base", ["config.json", "generation_config.json", "tokenizer.json", "model.safetensors"], "usable"),
        ("whisper-base", KINDS["whisper"].files, "Cannot load"),
        ("en_US-john-medium", [], "not a Piper voice"),
        ("en_US-john-medium", ["voice.onnx", "voice.onnx.json"], "Cannot load"),
    ],
)
def test_a_folder_that_is_not_the_model_is_refused(hub, tmp_path, name, files, message):
    (folder := tmp_path / "folder").mkdir()
    for file in files:
        (folder / file).write_text(json.dumps({}))
    with pytest.raises(S2SError, match=message):
        s2s_models("use", name, folder)
    assert {each.model for each in Store().status()} == {None}
