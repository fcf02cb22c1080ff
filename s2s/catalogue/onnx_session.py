"""ONNX Runtime, set up to share a small machine."""

from pathlib import Path
from typing import Any

import onnxruntime

from s2s.catalogue.cores import usable_cores

_ERRORS_ONLY = 3


def open_session(path: Path) -> Any:
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = usable_cores()
    options.log_severity_level = _ERRORS_ONLY
    # Idle threads would otherwise spin on the cores that the recognizer needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
