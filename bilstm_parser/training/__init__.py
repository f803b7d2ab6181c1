"""Setting up a run, its data, the loop and its checkpoints."""
