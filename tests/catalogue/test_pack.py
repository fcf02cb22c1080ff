import json
import zipfile

import pytest
from hypothesis import HealthCheck, given, settings
from hypothesis import strategies as st

from s2s.catalogue import workspace
from s2s.catalogue.pack import MANIFEST, pack, unpack
from s2s.catalogue.store import Store
from s2s.errors import InputError, ModelError, S2SError


@pytest.fixture
def archive(store, hub, tmp_path):
    hub.weights["next"] = b"good" * 20
    store.use("next")
    store.use("builtin")
    (tmp_path / "v1").mkdir()
    (tmp_path / "v1" / "words.json").write_text("[]")
    pack(store, tmp_path / "kit.zip", tmp_path / "v1")
    return tmp_path / "kit.zip"


@pytest.fixture
def laptop(store, archive, hub, tmp_path, monkeypatch, toy_kinds):
    """It has never had a network."""
    monkeypatch.setenv("S2S_CACHE", str(tmp_path / "laptop"))
    hub.down = True
    return Store(store.catalogue, toy_kinds)


def tables(laptop, version="v1"):
    return laptop.root.parent / "tables" / version


def kept(laptop):
    return sorted(path for path in laptop.root.parent.rglob("*") if path.is_file() and path.suffix != ".lock")


def rewritten(archive, files=None, **fields):
    with zipfile.ZipFile(archive) as old:
        members = {name: old.read(name) for name in old.namelist()}
    members[MANIFEST] = json.dumps(json.loads(members[MANIFEST]) | fields)
    with zipfile.ZipFile(archive, "w") as new:
        for name, content in (members | (files or {})).items():
            new.writestr(name, content)
    return archive


def test_models_choices_and_tables_arrive(archive, laptop):
    for _ in range(2):
        unpack(laptop, archive, tables(laptop))
        assert [laptop.in_use(role).name for role in ("hearing", "speaking")] == ["next", "builtin"]
        assert laptop.damage(laptop.in_use("hearing")) is None
        assert (tables(laptop) / "words.json").read_text() == "[]"


def test_another_versions_tables_are_left_out(archive, laptop, capsys):
    unpack(laptop, archive, tables(laptop, "v2"))
    assert not tables(laptop).parent.exists()
    assert "compile" in capsys.readouterr().err


@pytest.mark.parametrize(
    ("changes", "message"),
    [
        ({"files": {"models/next/model": b"good, but not the same"}}, "damaged"),
        ({"checksums": {"models/next/absent": "0"}}, "damaged"),
        ({"files": {MANIFEST: "[]"}}, "not made by"),
        ({"checksums": {"models/next/../../../outside": "0"}}, "not made by"),
        ({"checksums": {"models/next/..\\outside": "0"}}, "not made by"),
        ({"checksums": {"/models/next/model": "0"}}, "not made by"),
        ({"format": 2}, "newer s2s"),
        ({"choices": {"hearing": "future"}}, "same s2s"),
    ],
)
def test_a_bad_archive_is_named_and_changes_nothing(archive, laptop, changes, message):
    with pytest.raises(InputError, match=message):
        unpack(laptop, rewritten(archive, **changes), tables(laptop))
    assert kept(laptop) == []


def test_an_archive_past_the_limit_is_refused(archive, laptop, monkeypatch):
    monkeypatch.setattr(workspace, "LARGEST_ARCHIVE", 100)
    with pytest.raises(InputError, match="too large"):
        unpack(laptop, archive, tables(laptop))


@settings(max_examples=150, suppress_health_check=[HealthCheck.function_scoped_fixture])
@given(place=st.floats(0, 1), noise=st.binary(max_size=3), cut=st.booleans())
def test_damage_anywhere_is_refused_or_harmless(archive, laptop, place, noise, cut):
    whole, spoilt = archive.read_bytes(), archive.with_name("spoilt.zip")
    at = int(place * len(whole))
    spoilt.write_bytes(whole[:at] + noise + (b"" if cut else whole[at + len(noise) :]))
    before = kept(laptop)
    try:
        unpack(laptop, spoilt, tables(laptop))
    except S2SError:
        assert kept(laptop) == before
    else:
        assert (laptop.root / "next" / "model").read_bytes() == b"good" * 20


def test_a_damaged_model_is_not_packed_and_fetch_mends_it(store, archive, tmp_path):
    (store.root / "next" / "model").write_bytes(b"good?")
    with pytest.raises(ModelError, match=r"next is damaged .* `s2s models fetch next`"):
        pack(store, tmp_path / "second.zip", tmp_path / "v1")
    assert store.damage(store.fetch_best("hearing")) is None
