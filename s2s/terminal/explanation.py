"""The bridge for one turn, as lines of text."""

from collections import defaultdict
from collections.abc import Iterator, Mapping
from typing import Any


def explanation_lines(explanation: Mapping[str, Any]) -> Iterator[str]:
    for finding in explanation["findings"]:
        state = f"resolved: {finding['resolved']}" if finding["resolved"] else f"rank {finding['rank']}"
        yield f"  {finding['type']} “{finding['text']}”: chance {finding['score']}, harm {finding['harm']}, {state}"
        if finding["evidence"]:
            yield "    " + ", ".join(f"{key} {value}" for key, value in finding["evidence"].items())
    derived = defaultdict(list)
    for origin, result in explanation["edges"]:
        derived[origin].append(result)
    for origin, results in derived.items():
        yield f"  {origin} -> {'; '.join(results)}"
