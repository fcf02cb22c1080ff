"""Translation memories in TMX."""

import io
import re
from collections.abc import Iterable, Iterator
from importlib.metadata import version
from xml.etree.ElementTree import Element, ParseError
from xml.sax.saxutils import escape

from defusedxml import DefusedXmlException
from defusedxml.ElementTree import iterparse

from s2s.errors import InputError
from s2s.learning.pairs import Pair
from s2s.text.files import decoded
from s2s.text.sheets import MOST_ROWS, cleaned

_XML_LANGUAGE = "{http://www.w3.org/XML/1998/namespace}lang"
_FORMATTING = ("bpt", "ept", "it", "ph", "ut")  # they hold another format's codes, not words
_CODES = {"en": "en", "eng": "en", "ar": "ar", "ara": "ar", "arb": "ar", "ar-iq": "acm", "acm": "acm", "ar-acm": "acm"}


def is_xml(data: bytes) -> bool:
    """In any encoding."""
    return bool(re.match(rb"[\xef\xbb\xbf\xfe\xff\s]*<(\?xml|!--|!doctype|tmx)", data[:400].replace(b"\0", b""), re.I))


def tmx_pairs(data: bytes, origin: str) -> Iterator[Pair]:
    """Unchecked. A unit that is in other languages is passed over."""
    for number, unit in enumerate(_units(data, origin), 1):
        if number > MOST_ROWS:
            raise InputError(f"Cannot read {origin}: it has more units than the limit of {MOST_ROWS:,}.")
        sides = [(_language(side), _words(side)) for side in unit.iterfind("{*}tuv")]
        english = [text for language, text in sides if language == "en"]
        arabic = [(text, language) for language, text in sides if language in ("ar", "acm")]
        if (english and arabic) or (all(language for language, _ in sides) and any(text for _, text in sides)):
            for text, variety in [side for side in arabic if side[0]] or [("", "ar")]:
                yield Pair(english[0] if english else "", text, variety, f"{origin}, unit {number}")
        unit.clear()


def tmx_lines(pairs: Iterable[Pair]) -> Iterator[str]:
    def side(language: str, text: str) -> str:
        legal = re.sub("[\ufffe\uffff]", "", cleaned(text))
        return f'<tuv xml:lang="{language}"><seg>{escape(legal)}</seg></tuv>'

    yield '<?xml version="1.0" encoding="UTF-8"?>\n<tmx version="1.4">\n'
    yield (
        f'<header creationtool="s2s" creationtoolversion="{version("s2s")}" segtype="sentence" o-tmf="s2s"'
        ' adminlang="en" srclang="*all*" datatype="plaintext"/>\n<body>\n'
    )
    for pair in pairs:
        yield f"<tu>{side('en', pair.en)}{side('ar-IQ' if pair.variety == 'acm' else 'ar', pair.arabic)}</tu>\n"
    yield "</body>\n</tmx>\n"


def _units(data: bytes, origin: str) -> Iterator[Element]:
    try:
        # As text, because an editor may save it in another encoding than it declares.
        elements = iterparse(io.StringIO(decoded(data, "ar", origin).lstrip()))
        yield from (element for _, element in elements if _name(element) == "tu")
    except DefusedXmlException as error:
        raise InputError(f"Cannot read {origin}: it defines XML entities, which TMX does not allow.") from error
    except ParseError as error:
        raise InputError(f"Cannot read {origin}: its XML is broken ({error}).") from error


def _language(side: Element) -> str | None:
    parts = re.split("[-_]", (side.get(_XML_LANGUAGE) or side.get("lang") or "").strip().lower())
    return _CODES.get(f"{parts[0]}-{parts[-1]}") or _CODES.get(parts[0])


def _words(side: Element) -> str:
    for code in [element for element in side.iter() if _name(element) in _FORMATTING]:
        del code[:]
        code.text = " " if _name(code) == "ph" and (code.tail or "")[:1].isalnum() else ""  # often a line break
    return cleaned(" ".join("".join(segment.itertext()) for segment in side.iterfind("{*}seg")))


def _name(element: Element) -> str:
    return element.tag.rpartition("}")[2]
