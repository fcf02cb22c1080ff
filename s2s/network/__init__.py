"""Encoder-decoder transformers on ONNX Runtime. Whisper and the editor both run on this."""
