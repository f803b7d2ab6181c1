"""Frozen features from a Hugging Face encoder.

Only `encoder.py`, `loading.py` and `int8.py` import PyTorch or transformers.
"""
