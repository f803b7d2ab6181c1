"""Transition systems, oracles and feature slots, on array state for a batch of sentences."""
