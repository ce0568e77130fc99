"""Search by meaning. Only `search` may be imported where the extra is missing: it imports the rest when needed."""

import os

# ONNX Runtime and the hub's client report their use by default, and read these when they are first imported.
os.environ["ORT_DISABLE_TELEMETRY"] = os.environ["HF_HUB_DISABLE_TELEMETRY"] = "1"

__all__: list[str] = []
