"""Frozen features from a Hugging Face encoder. Only `encoder.py` and `int8.py` import PyTorch."""
