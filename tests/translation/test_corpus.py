import pytest

from s2s.text.lexicon import entries
from s2s.translation.corpus import Row, corpus_rows, sentence_key
from s2s.translation.corpus_check import corpus_problems, problems_in


def row(en, ar, acm=None, listener="-"):
    return Row({"en": en, "ar": ar, "acm": acm or ar, "listener": listener}, None, en)


def test_the_corpus_has_no_faults():
    assert [f"{problem.row.place}: {problem.cause}" for problem in corpus_problems()] == []


def test_the_corpus_and_lexicon_are_as_large_as_the_docs_say():
    assert len({sentence_key(row.text["en"]) for row in corpus_rows()}) >= 30_000
    assert len({(entry.english, entry.part_of_speech) for entry in entries()}) >= 10_000


@pytest.mark.parametrize(
    ("faulty", "cause"),
    [
        (row("The pump works!", "المضخة تعمل."), "repeats"),
        (row("The door is open.", "the door مفتوح."), "script"),
        (row("The clinic opens early tomorrow.", "تفتح العيادة مبكرا غدا."), "test sentence"),
        (row("I have 15 sheep.", "عندي 50 خروفا."), "number"),
        (row("I have three sheep.", "عندي أربعة خراف."), "number"),
        (row("He does not eat.", "هو لا يأكل.", "هو ياكل."), "negation «not» in en is not in acm"),
        (row("He eats.", "هو لا يأكل.", "هو ياكل."), "negation «لا» in ar is not in en"),
        (row("My left leg hurts.", "ساقي اليمنى تؤلمني."), "side"),
        (row("Wait 20 minutes.", "انتظر 20 ساعة."), "unit"),
        (row("Wait.", ""), "columns"),
    ],
)
def test_the_check_finds_each_kind_of_fault(vocabulary, faulty, cause):
    held_out = [row("The clinic opens early tomorrow!", "ستفتح باكرا.")]
    [problem] = problems_in([row("The pump works.", "المضخة تعمل."), faulty], held_out, vocabulary)
    assert problem.row is faulty
    assert cause in problem.cause
