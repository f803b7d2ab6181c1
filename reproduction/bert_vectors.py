"""Write word vectors from BERT's embedding table: its whole-word rows, reduced by PCA.

Needs `pip install huggingface_hub`, and downloads the model once.
"""

import click
import numpy as np
from huggingface_hub import hf_hub_download
from safetensors import safe_open

from bilstm_parser.io.output import atomic_output


@click.command(help=__doc__)
@click.argument("output")
@click.option("--model", default="google-bert/bert-base-uncased", show_default=True)
@click.option("--dimensions", default=100, show_default=True)
def main(output: str, model: str, dimensions: int) -> None:
    with open(hf_hub_download(model, "vocab.txt"), encoding="utf-8") as vocabulary:
        pieces = [line.rstrip("\n") for line in vocabulary]
    with safe_open(hf_hub_download(model, "model.safetensors"), "numpy") as weights:
        table = weights.get_tensor("bert.embeddings.word_embeddings.weight")
    whole = [
        row
        for row, piece in enumerate(pieces)
        if not piece.startswith("##") and not (piece.startswith("[") and piece.endswith("]"))
    ]
    centred = table[whole] - table[whole].mean(axis=0)
    _, axes = np.linalg.eigh(centred.T @ centred)  # in rising order of variance
    reduced = centred @ axes[:, ::-1][:, :dimensions]
    with atomic_output(output) as stream:
        stream.write(f"{len(whole)} {dimensions}\n".encode())
        for row, vector in zip(whole, reduced, strict=True):
            stream.write(f"{pieces[row]} {' '.join(f'{x:.5f}' for x in vector)}\n".encode())


if __name__ == "__main__":
    main()
