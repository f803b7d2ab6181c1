"""The CRF tagger. CRFsuite fits it; tagging uses only its weights, as plain arrays."""
