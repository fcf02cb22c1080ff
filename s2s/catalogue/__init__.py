"""Downloaded models: which exist, fetching them, and which are in use."""

import os

# As it is imported, ONNX Runtime would make an identifier for this machine and start reporting to its makers.
os.environ["ORT_DISABLE_TELEMETRY"] = "1"
