from dataclasses import replace

import pytest
from hypothesis import settings

settings.register_profile("seeded", derandomize=True, deadline=None, database=None)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def shared_home(tmp_path_factory):
    """For fixtures that outlive one test, which are set up before `own_home`."""
    with pytest.MonkeyPatch.context() as patch:
        patch.setenv("S2S_HOME", str(tmp_path_factory.mktemp("home")))
        yield


@pytest.fixture(autouse=True)
def own_home(tmp_path_factory, monkeypatch):
    """The tests use the real models in the cache, but never the developer's settings, records or lessons."""
    home = tmp_path_factory.mktemp("home")
    monkeypatch.setenv("S2S_HOME", str(home))
    return home


@pytest.fixture(scope="session")
def translator():
    from s2s.translation.loading import built_in_translator

    return built_in_translator()


@pytest.fixture(scope="session")
def vocabulary(translator):
    return translator.tables.vocabulary


@pytest.fixture(scope="session", autouse=True)
def steady_voices():
    """Piper says a sentence differently each time, and is now and then misheard. Here it always says it one way."""
    from piper import PiperConfig

    read = PiperConfig.from_dict
    with pytest.MonkeyPatch.context() as patch:
        patch.setattr(PiperConfig, "from_dict", lambda config: replace(read(config), noise_scale=0, noise_w_scale=0))
        yield
