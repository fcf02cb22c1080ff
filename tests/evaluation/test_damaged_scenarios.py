from random import Random

from s2s.errors import InputError
from s2s.evaluation.scenarios import read_items
from s2s.languages import LANGUAGES

SPOILERS = [b"", b"\t", b"\n", b"\r", b'"', b";", b"|", b"*", b"+", b"\0", b"\xff", b"(", b"\\", "\u202e".encode()]


def test_a_damaged_table_gives_usable_rows_or_a_refusal_that_names_it(table):
    path, random, refusals = table(), Random(0), []
    whole = path.read_bytes()
    for _ in range(200):
        at = random.randrange(len(whole))
        path.write_bytes(whole[:at] + random.choice(SPOILERS) + whole[at + random.choice([0, 1, 9, 999]) :])
        try:
            assert all(item.utterance and item.language in LANGUAGES for item in read_items([path]))
        except InputError as error:
            refusals.append(str(error))
    assert 0 < len(refusals) < 200
    assert all(path.name in refusal and "\n" not in refusal for refusal in refusals)
