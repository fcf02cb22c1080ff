"""`s2s talk --stdio` as another program sees it. Memory is read from /proc, so this needs Linux."""

import json
import re
import subprocess
import sys
from pathlib import Path
from time import perf_counter
from typing import Any

S2S = (sys.executable, "-m", "s2s")


class Talker:
    def __init__(self, *options: str) -> None:
        start = perf_counter()
        self._process = subprocess.Popen(
            [*S2S, "talk", "--stdio", *options], stdin=subprocess.PIPE, stdout=subprocess.PIPE, encoding="utf-8"
        )
        assert json.loads(self._process.stdout.readline())["kind"] == "ready"
        self.launch = perf_counter() - start

    def send(self, request: dict[str, object]) -> tuple[dict[str, Any], float]:
        """The reply, and the seconds that it took."""
        start = perf_counter()
        print(json.dumps(request, default=str), file=self._process.stdin, flush=True)
        reply = json.loads(self._process.stdout.readline())
        assert reply["kind"] != "error", reply["text"]
        return reply, perf_counter() - start

    def megabytes(self, field: str) -> float:
        """Of a field of /proc/PID/status, such as `VmHWM` for the peak."""
        return (
            int(re.search(rf"{field}:\s+(\d+)", Path(f"/proc/{self._process.pid}/status").read_text())[1]) * 1024 / 1e6
        )

    def close(self) -> None:
        self._process.communicate()
