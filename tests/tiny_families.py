"""An untrained encoder of each family, with a tokeniser that is fitted to one sentence."""

import io
import json

from tiny_encoder import save_encoder

WORDS = ["the", "cat", "sat", "on", "a", "mat", "with", "other", "cats", "."]
_TEXTS = [" ".join(WORDS)] * 5 + ["a b"]
_SPECIAL = ["<s>", "<pad>", "</s>", "<unk>", "<mask>"]
_SIZES = {
    "vocab_size": 400,
    "hidden_size": 32,
    "intermediate_size": 48,
    "num_attention_heads": 2,
    "num_hidden_layers": 3,
}


def _save(folder, class_name, **settings):
    import torch  # late: without the extra, the tests that import this file skip
    import transformers

    kind = getattr(transformers, class_name)
    torch.manual_seed(0)
    kind(kind.config_class(**settings)).save_pretrained(folder)


def _byte_level():
    import tokenizers

    tokenizer = tokenizers.ByteLevelBPETokenizer()
    tokenizer.train_from_iterator(_TEXTS, 400, special_tokens=_SPECIAL, show_progress=False)
    return tokenizer


def _sentencepiece(path):
    import sentencepiece

    model = io.BytesIO()
    sentencepiece.SentencePieceTrainer.train(
        sentence_iterator=iter(_TEXTS),
        model_writer=model,
        vocab_size=40,
        hard_vocab_limit=False,
        minloglevel=2,
        **{"pad_id": 0, "eos_id": 1, "unk_id": 2, "bos_id": 3},
    )
    path.write_bytes(model.getvalue())


def roberta(folder):
    _save(folder, "RobertaModel", **_SIZES)
    _byte_level().save_model(str(folder))


def modernbert(folder):
    special = {f"{name}_token_id": 1 for name in ("pad", "bos", "eos", "cls", "sep")}
    _save(folder, "ModernBertModel", **_SIZES, **special)
    _byte_level().save(str(folder / "tokenizer.json"))
    settings = {"tokenizer_class": "PreTrainedTokenizerFast", "unk_token": "<unk>"}
    (folder / "tokenizer_config.json").write_text(json.dumps(settings))


def gpt2(folder):
    _save(folder, "GPT2Model", vocab_size=400, n_embd=32, n_head=2, n_layer=3)
    _byte_level().save_model(str(folder))


def bart(folder):
    sizes = {"layers": 3, "attention_heads": 2, "ffn_dim": 48}
    both = {f"{part}_{key}": sizes[key] for part in ("encoder", "decoder") for key in sizes}
    _save(folder, "BartModel", vocab_size=400, d_model=32, **both)
    _byte_level().save_model(str(folder))


def xlm_roberta(folder):
    _save(folder, "XLMRobertaModel", **_SIZES)
    _sentencepiece(folder / "sentencepiece.bpe.model")


def deberta(folder):
    _save(folder, "DebertaV2Model", **_SIZES)
    _sentencepiece(folder / "spm.model")


def t5(folder):
    sizes = {"d_model": 32, "d_kv": 16, "d_ff": 48, "num_heads": 2, "num_layers": 3}
    _save(folder, "T5Model", vocab_size=400, **sizes)
    _sentencepiece(folder / "spiece.model")


def phobert(folder):
    _save(folder, "RobertaModel", **_SIZES, tokenizer_class="PhobertTokenizer")
    letters = sorted(set("".join(WORDS)))
    pieces = [*letters, *(f"{letter}@@" for letter in letters), "at"]
    (folder / "vocab.txt").write_text("".join(f"{piece} 1\n" for piece in pieces))
    (folder / "bpe.codes").write_text("a t</w> 1\n")


FAMILIES = {"bert": save_encoder} | {
    save.__name__: save
    for save in (roberta, modernbert, gpt2, bart, xlm_roberta, deberta, t5, phobert)
}
