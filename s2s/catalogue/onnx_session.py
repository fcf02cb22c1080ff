"""ONNX Runtime, set up to share a small machine."""

from functools import cache
from pathlib import Path
from typing import Any

import onnxruntime

from s2s.catalogue.cores import usable_cores

_FATAL_ONLY = 4  # an error is raised as well as logged


@cache
def _prepare_runtime() -> None:
    """The models take turns, so one pool of working memory serves them all."""
    onnxruntime.disable_telemetry_events()
    memory = onnxruntime.OrtMemoryInfo(
        "Cpu", onnxruntime.OrtAllocatorType.ORT_ARENA_ALLOCATOR, 0, onnxruntime.OrtMemType.DEFAULT
    )
    onnxruntime.create_and_register_allocator(memory, onnxruntime.OrtArenaCfg({}))


def open_session(path: Path) -> Any:
    _prepare_runtime()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = usable_cores()
    options.log_severity_level = _FATAL_ONLY
    # Idle threads would otherwise spin on the cores that the recognizer needs next.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    options.add_session_config_entry("session.use_env_allocators", "1")
    options.enable_mem_pattern = False  # it plans a block for each shape of input, and hardly any shape comes twice
    try:
        return onnxruntime.InferenceSession(str(path), options, providers=["CPUExecutionProvider"])
    except Exception as error:  # its errors have no narrower class in common
        if "alloc" in str(error).replace(str(path), ""):
            raise MemoryError("there is not enough memory") from None  # so that the model is not taken for damaged
        raise
