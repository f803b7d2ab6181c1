"""An untrained transformer, small enough for tests. As a script, it fills the named folder."""

import sys
from pathlib import Path

LETTERS = "abcdefghijklmnopqrstuvwxyz.,"
PIECES = ["[PAD]", "[UNK]", "[CLS]", "[SEP]", "[MASK]", *LETTERS, *(f"##{c}" for c in LETTERS)]
WINDOW = 60  # pieces, without the two special ones


def save_encoder(folder, seed=0):
    import torch  # late: without the extra, the tests that import this file skip
    import transformers

    torch.manual_seed(seed)
    sizes = {"hidden_size": 32, "intermediate_size": 48, "num_attention_heads": 2}
    config = transformers.BertConfig(
        vocab_size=len(PIECES), num_hidden_layers=3, max_position_embeddings=WINDOW + 4, **sizes
    )
    transformers.BertModel(config).save_pretrained(folder)
    Path(folder, "vocab.txt").write_text("\n".join(PIECES))
    return str(folder)


if __name__ == "__main__":
    save_encoder(sys.argv[1])
