"""The four sense cases, spoken in a synthetic voice."""

ARMY = "an armored army vehicle"


def senses(reply):
    return [finding for finding in reply["findings"] if finding["type"] == "sense"]


def test_a_sense_on_which_the_translator_agrees_is_not_reported(stdio):
    reply = stdio.speak("Please fill the water tank.")
    assert (reply["kind"], senses(reply)) == ("translation", [])
    assert "خزان" in reply["text"]


def test_a_key_phrase_and_the_classifier_overrule_the_translator_without_a_question(stdio):
    reply = stdio.speak("Some workers fell into the gold mine.")
    assert reply["kind"] == "translation"
    assert "منجم" in reply["text"]


def test_senses_are_listed_and_one_is_chosen_by_number(stdio):
    question = stdio.speak("Where is the tank?")["question"]
    assert (question["type"], len(question["options"])) == ("sense", 2)
    reply = stdio.speak(("Option one.", "Option two.")[question["options"].index(ARMY)])
    assert "دباب" in reply["text"]


def test_a_sense_is_chosen_in_the_speakers_own_words_and_not_asked_about_again(stdio):
    assert stdio.speak("Where is the tank?")["kind"] == "question"
    assert "دباب" in stdio.speak("The military vehicle.")["text"]
    reply = stdio.speak("I saw the tank.")
    assert reply["kind"] == "translation"
    assert "دباب" in reply["text"]


def test_the_arabic_speaker_is_asked_in_their_own_variety(stdio):
    reply = stdio.send({"from": "acm", "text": "وين العبوة؟"})
    assert (reply["language"], reply["question"]["type"]) == ("acm", "sense")
    assert "bottle" in stdio.send({"from": "acm", "text": "قصدي قنينة"})["text"]


def test_a_likely_sense_that_the_translator_missed_is_confirmed(stdio):
    # Which of these the translator gets wrong depends on its corpus.
    unaided = (
        "How many seats did you book?",
        "The hunter shot the bear.",
        "His salary is five hundred net.",
        "Thousands joined the march.",
    )
    for text in unaided:
        stdio.send({"command": "new"})
        question = stdio.speak(text).get("question")
        if question and question["type"] == "sense" and len(question["options"]) == 1:
            break
    assert (question["type"], len(question["options"])) == ("sense", 1)
    reply = stdio.speak("Yes, that is right.")
    assert reply["kind"] == "translation"
    assert reply["text"] != reply["draft"]
