"""Every detector's figures beside its target.

python benchmarks/detectors.py DATA
"""

import argparse
from pathlib import Path

import detectors_sense
import detectors_speech
import detectors_words


def main() -> None:
    parser = argparse.ArgumentParser(description=__doc__, formatter_class=argparse.RawDescriptionHelpFormatter)
    parser.add_argument("data", type=Path)
    data = parser.parse_args().data
    print("| Measure | Target | Ours, with its 95% interval |\n|---|---|---|")
    for part in (detectors_speech, detectors_sense, detectors_words):
        for row in part.rows(data):
            print(f"| {' | '.join(row)} |", flush=True)


if __name__ == "__main__":
    main()
