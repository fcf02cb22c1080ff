import shutil
from concurrent.futures import ThreadPoolExecutor

import pytest

from s2s.errors import InputError, ModelError


def chosen(store):
    return {status.role: status.model for status in store.status()}


def installed(store, name):
    return (store.folder(store.catalogue.named(name)) / "model").read_bytes()


def bytes_kept(store):
    return sum(path.stat().st_size for path in store.root.rglob("*") if path.is_file())


def test_first_use_takes_the_best_says_so_once_and_then_leaves_the_network_alone(store, hub, capsys):
    assert store.in_use("hearing").name == "best"
    assert installed(store, "best") == hub.weights["best"]
    assert bytes_kept(store) < 1.1 * len(hub.weights["best"])  # the download is gone
    out, err = capsys.readouterr()
    assert (out, err.splitlines()[-1]) == ("", "Using best for hearing and speaking: a toy.")
    hub.requests.clear()
    assert [store.in_use(role).name for role in ("hearing", "speaking")] == ["best", "best"]
    assert (hub.requests, capsys.readouterr().err) == ([], "")


def test_no_token_is_sent(store, hub, monkeypatch):
    monkeypatch.setenv("HF_TOKEN", "made-up")
    store.fetch("best")
    assert {headers["Authorization"] for *_, headers in hub.requests} == {None}


@pytest.mark.parametrize("status", [403, 404])
def test_a_refused_model_gives_way_to_the_next_until_the_user_asks_again(store, hub, status):
    hub.statuses["best"] = status
    assert store.in_use("hearing").name == "next"
    hub.statuses.clear()
    assert store.in_use("hearing").name == "next"
    assert store.fetch_best("hearing").name == store.in_use("hearing").name == "best"


def test_when_every_model_is_refused_the_error_names_each(store, hub):
    hub.statuses.update(best=404, next=403)
    with pytest.raises(ModelError, match=r"No model for hearing\. best .*404.* next .*403"):
        store.in_use("hearing")


@pytest.mark.parametrize("fault", ["down", "busy", "offline"])
def test_a_network_failure_is_one_line_and_decides_nothing(store, hub, capsys, monkeypatch, fault):
    hub.down = fault == "down"
    hub.statuses = {"best": 503} if fault == "busy" else {}
    monkeypatch.setenv("HF_HUB_OFFLINE", str(int(fault == "offline")))
    with pytest.raises(ModelError, match=r"^Cannot download best: .*`s2s models fetch`.*\.$"):
        store.in_use("hearing")
    assert capsys.readouterr().err == ""
    assert chosen(store) == {"hearing": None, "speaking": None}


def test_a_model_that_is_already_here_stands_in_while_the_network_is_down(store, hub):
    hub.down = True
    assert store.in_use("speaking").name == "builtin"
    hub.down = False
    assert store.in_use("speaking").name == "best"


@pytest.mark.parametrize("ranges", [True, False])
def test_a_broken_download_is_unusable_and_then_carries_on(store, hub, ranges):
    hub.allowance = 200_000
    with pytest.raises(ModelError, match="connection broke"):
        store.fetch("best")
    assert store.problem(store.catalogue.named("best"))
    hub.allowance, hub.ranges = None, ranges
    store.fetch("best")
    assert (hub.starts("best")[-1] > 100_000) == ranges
    assert installed(store, "best") == hub.weights["best"]


def test_halves_of_two_versions_are_never_joined(store, hub):
    hub.allowance = 200_000
    with pytest.raises(ModelError):
        store.fetch("best")
    hub.allowance, hub.weights["best"] = None, b"good" + b"newer" * 100_000
    store.fetch("best")
    assert installed(store, "best") == hub.weights["best"]


def test_a_damaged_download_is_thrown_away(store, hub):
    hub.corrupt = True
    with pytest.raises(ModelError, match="damaged"):
        store.in_use("hearing")
    hub.corrupt = False
    assert installed(store, store.in_use("hearing").name) == hub.weights["best"]


def test_a_model_that_fails_its_check_is_not_switched_on(store, hub):
    hub.weights["best"] = b"bad"
    with pytest.raises(ModelError, match="failed its check"):
        store.in_use("hearing")
    assert (chosen(store)["hearing"], bytes_kept(store)) == (None, 0)


def test_users_that_start_together_download_once(store, hub):
    with ThreadPoolExecutor(4) as pool:
        assert {entry.name for entry in pool.map(store.in_use, ["hearing"] * 4)} == {"best"}
    assert hub.starts("best") == [0]


@pytest.mark.parametrize("zipped", [False, True])
def test_a_folder_or_archive_is_copied_in_and_stays_the_choice(store, hub, tmp_path, zipped):
    (folder := tmp_path / "mine").mkdir()
    (folder / "weights").write_bytes(b"good copy")
    source = tmp_path / shutil.make_archive(str(folder), "zip", tmp_path, "mine") if zipped else folder
    store.use("next", source)
    shutil.rmtree(folder)
    assert store.fetch_best("hearing").name == "next"
    assert (installed(store, "next"), hub.requests) == (b"good copy", [])


def test_a_bad_folder_leaves_the_working_model_in_place(store, hub, tmp_path):
    store.in_use("hearing")
    (tmp_path / "weights").write_bytes(b"bad")
    with pytest.raises(ModelError, match="failed its check"):
        store.use("best", tmp_path)
    with pytest.raises(InputError, match="neither a folder nor"):
        store.use("best", tmp_path / "weights")
    assert installed(store, store.in_use("hearing").name) == hub.weights["best"]


def test_removing_frees_the_space_and_the_roles(store):
    store.in_use("hearing")
    assert store.remove("best")
    assert (chosen(store), bytes_kept(store)) == ({"hearing": None, "speaking": None}, 0)
    assert not store.remove("best")


def test_a_model_that_lost_its_files_is_reported_and_not_fetched_unasked(store, hub):
    (store.folder(store.in_use("hearing")) / "model").unlink()
    hub.requests.clear()
    assert "s2s models fetch best" in store.status()[0].problem
    with pytest.raises(ModelError, match="s2s models fetch best"):
        store.in_use("hearing")
    assert hub.requests == []
    store.fetch("best")
    assert store.status()[0].problem is None


def test_a_damaged_record_of_the_choice_is_made_again(store):
    store.in_use("hearing")
    for path in store.root.rglob("*.json"):
        path.write_text("[")
    assert store.in_use("hearing").name == "best"


def test_a_cache_that_cannot_be_written_is_one_line(store, tmp_path):
    (tmp_path / "cache").write_text("a file in the way")
    with pytest.raises(ModelError, match=r"Cannot keep models in .*S2S_CACHE"):
        store.in_use("hearing")
