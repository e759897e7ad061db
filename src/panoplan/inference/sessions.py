"""Opens ONNX graphs."""

from pathlib import Path

import onnxruntime

from panoplan.errors import ModelError

PROVIDERS = ("CUDAExecutionProvider", "CPUExecutionProvider")


def open_session(path: Path, threads: int) -> onnxruntime.InferenceSession:
    """A silent session, on CUDA where the installed runtime offers it."""
    onnxruntime.disable_telemetry_events()
    options = onnxruntime.SessionOptions()
    options.intra_op_num_threads = threads
    options.log_severity_level = 4
    # A model is several sessions, and the idle ones must leave the cores to the busy one.
    options.add_session_config_entry("session.force_spinning_stop", "1")
    offered = onnxruntime.get_available_providers()
    try:
        return onnxruntime.InferenceSession(
            path, options, providers=[name for name in PROVIDERS if name in offered]
        )
    except Exception as error:  # The runtime's errors share no base class.
        raise ModelError("bad_model", "this is not a readable ONNX model", path) from error
