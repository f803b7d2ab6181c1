"""Presets, configuration files, overrides and K&G's flags."""

import json
import re
from dataclasses import fields, replace

import pytest

from bilstm_parser import ConfigError, limits
from bilstm_parser.config import architectures, from_stored, overlay_file, resolve
from bilstm_parser.config.schema import SCHEMAS

from support import DEV, ROOT, bparse


def test_later_sources_win(tmp_path):
    (tmp_path / "mine.yaml").write_bytes(
        b"\xef\xbb\xbfarch: tbext\r\nepochs: 3\r\nseed: 4\r\nl2: 1e-3\r\n"
    )
    config = resolve(None, ["falenska-kuhn", tmp_path / "mine.yaml"], {"seed": 5})
    assert (config.arch, config.epochs, config.seed, config.l2) == ("tbext", 3, 5, 0.001)
    assert (config.batch_size, config.average_epochs, len(config.features)) == (1, 0, 11)


@pytest.mark.parametrize("arch", architectures())
def test_a_preset_works_as_a_configuration_file(arch):
    assert resolve(None, [ROOT / "configs" / f"{arch}.yaml"]) == resolve(arch)


def test_a_stored_configuration_has_later_settings_off():
    now = resolve("biaffine")
    stored = {k: v for k, v in now.to_dict().items() if k not in ("tokenizer", "ud_rules")}
    opened = from_stored(stored)
    assert opened == replace(now, tokenizer=False, ud_rules=False) != now
    assert opened.without_off().keys() < stored.keys()
    assert {"tokenizer", "ud_rules", "patience"} <= now.without_off().keys()
    assert resolve(None, [], {"epochs": 7}, resumed=opened) == replace(opened, epochs=7)
    with pytest.raises(ConfigError, match="'epochs' is missing"):
        from_stored({key: value for key, value in stored.items() if key != "epochs"})


@pytest.mark.parametrize(
    ("overlays", "arch"),
    [
        ([], "biaffine"),
        (["falenska-kuhn"], "gbmin"),
        (["surface-features"], "gbmin"),
        (["dyer"], "stack-lstm"),
        (["extended-features"], "arc-hybrid"),
        (["falenska-kuhn", "dyer"], "stack-lstm"),
    ],
)
def test_an_overlay_names_the_default_architecture(overlays, arch):
    assert resolve(None, overlays) == resolve(arch, overlays)


def test_a_resumed_run_keeps_its_architecture_under_an_overlay():
    begun = resolve("tbext", ["falenska-kuhn"])
    assert resolve(None, ["falenska-kuhn"], resumed=begun) == begun


def test_a_setting_without_effect_may_come_from_a_model_a_preset_or_an_overlay():
    idle = {"lstm_layers": 0, "lstm_dropout": 0.3}
    stored = from_stored(resolve("gbmin").to_dict() | idle)
    assert resolve(None, [], idle, resumed=stored) == stored
    assert resolve(start=stored).lstm_dropout == 0.3
    for file in "silver", overlay_file("silver"), ROOT / "configs" / "biaffine.yaml":
        assert resolve(None, [file], {"lstm_layers": 0}).input_dropout


def test_overlays_and_lists_typed_in_ascii():
    typed = resolve("gbsibl", overrides={"surface": "dist,h+-1,d+-1, h+-2 d+-2"})
    assert typed == resolve("gbsibl", ["surface-features"])
    assert resolve("arc-hybrid", ["extended-features"]).features == resolve("tbext").features


@pytest.mark.parametrize(
    ("arguments", "message"),
    [
        (["--arch", "gbsbl"], "did you mean 'gbsibl'"),
        (["--arch", "../setup"], "unknown architecture"),
        (["--set", "learnign_rate=1"], "did you mean 'learning_rate'"),
        (["--set", "oracle=eager"], "does not apply to biaffine"),
        (["--set", "cost_augmented=false"], "give --arch gbmin or gbsibl"),
        (["--disablecostaug"], "give --arch gbmin or gbsibl"),
        (["--set", "ablate=s"], "give --arch gbmin"),
        (
            ["--arch", "biaffine", "--config", "dyer"],
            "not for biaffine; drop it, or give --arch st",
        ),
        (["--config", "dyer", "--config", "surface-features"], "is not for stack-lstm"),
        (["--set", "decoder=eisnr"], "did you mean 'eisner'"),
        (["--set", "epochs"], "KEY=VALUE"),
        (["--set", "epochs=true"], "whole number from 1 to 100,000"),
        (["--set", "epochs=1.5"], "whole number"),
        (["--set", "epochs=0x" + "f" * 5000], "whole number"),
        (["--set", "lstm_dim=100000"], "from 1 to 4,096"),
        (["--set", "l2=.nan"], "number from 0 to 1"),
        (["--set", "residual=3"], "true or false"),
        (["--seed", "-1"], "from 0 to 4,294,967,295"),
        (["--arch", "tbmin", "--set", "features=[s0,x1]"], "s (stack) or b (buffer)"),
        (["--arch", "tbmin", "--set", "features=[]"], "1 to 64 distinct names"),
        (["--arch", "gbsibl", "--set", "decoder=chu-liu-edmonds"], "need decoder eisner"),
        (["--arch", "gbsibl", "--set", "ablate=s"], "use gbmin"),
        (["--arch=gbmin", "--set", "ablate=s", "--disableblstm"], "lstm_layers above 0"),
        (["--arch", "tbmin", "--config", ROOT / "configs" / "gbmin.yaml"], "drop one"),
        (["--lstmdims", 4096, "--lstmlayers", 8], "limit of 250,000,000"),
        (["--predict"], "bparse parse"),
        (["--disablelabels"], "always learns labels"),
        (["--arch=tbmin", "--set=ablate=s0", "--set=lstm_dropout=0.3"], "set lstm_dropout to 0"),
        (["--arch=tbmin", "--disableblstm", "--set=lstm_dropout=0.3"], "without lstm_layers above"),
        (["--disableblstm", "--set=input_dropout=0.3"], "'input_dropout' does nothing"),
        (["--pembedding=0", "--set=hide_tags=0.5"], "without tag_dim above 0"),
        (["--set=optimizer=sgd", "--set=adam_beta2=0.9"], "without the optimizer adam"),
        (["--patience=0", "--set=min_gain=1"], "without patience above 0"),
        (["--set=transformer_layer=10"], "without --transformer or --imitate"),
        (["--arch=arc-hybrid", "--disableoracle", "--set=explore_probability=1"], "does nothing"),
    ],
)
def test_bad_settings_are_bad_usage(arguments, message, tmp_path):
    result = bparse("train", "--train", DEV, "--model", tmp_path / "m", *arguments, status=2)
    assert message in result.stderr


@pytest.mark.parametrize(
    ("text", "message"),
    [
        (b"epoch: 3", "c.yaml: unknown setting 'epoch'; did you mean 'epochs'"),
        (b"seed: 1\nepochs: [3", "c.yaml:2: not valid YAML"),
        (b"seed: 1\nseed: 2", "c.yaml:2: 'seed' is set twice"),
        (b"- epochs", "key: value"),
        (b"for: [gbmim]", "c.yaml: for is ['gbmim'], but it must list"),
        (b"1: 2", "unknown setting 1"),
        (b"seed: 2020-99-99", "not valid YAML"),
        (b"seed: \xff\x00", "not valid YAML"),
        (b"extends: /etc/passwd", "names no preset"),
        (b"seed: !!python/object/apply:os.getpid []", "tags are not read"),
        (b"a: &a [1]\nb: [*a, *a]", "c.yaml:2: YAML aliases"),
        (b"a: " + b"[" * 5000, "limit of 4 levels"),
        (b"#" * (limits.CONFIG_BYTES + 1), "limit of 65,536 bytes"),
    ],
    ids=lambda value: repr(value[:20]),
)
def test_bad_configuration_files(text, message, tmp_path):
    (tmp_path / "c.yaml").write_bytes(text)
    with pytest.raises(ConfigError, match=re.escape(message)):
        resolve(None, [tmp_path / "c.yaml"])


def test_the_flags_of_bist_parser(tmp_path):
    flags = "--wembedding 9 --pembedding 3 --lstmdims 5 --hidden 7 --lr 0.01 --dynet-seed 11 --k 2"
    flags += " --usehead --userl --bibi-lstm --disableoracle --dynet-mem 512 --activation tanh"
    flags += " --rembedding 25"
    folder = tmp_path / "results"
    bparse(
        "train",
        "--train",
        DEV,
        "--arch=arc-hybrid",
        "--epochs=1",
        "--outdir",
        folder,
        *flags.split(),
    )
    config = json.loads(bparse("info", folder / "model", "--json").stdout)["config"]
    expected = {"word_dim": 9, "tag_dim": 3, "lstm_dim": 5, "hidden_dim": 7, "learning_rate": 0.01}
    expected |= {"seed": 11, "lstm_layers": 2, "explore": False}
    expected["features"] = ["s0", "s1", "b0", "s0L", "s0R", "s1L", "s1R", "b0L"]
    assert {key: config[key] for key in expected} == expected


def test_the_docs_explain_every_key():
    page = (ROOT / "docs" / "configuration.md").read_text("utf-8")
    first_cells = " ".join(
        re.findall(r"(?m)^\| (`.*?) \|", page.split("## Keys")[1].split("\n## ")[0])
    )
    keys = {field.name for schema in SCHEMAS.values() for field in fields(schema)}
    assert set(re.findall(r"`(\w+)`", first_cells)) == keys


def test_help_keeps_the_flags_of_bist_parser_apart():
    sections = bparse("train", "--help").stdout.split("bist-parser:")
    ours, theirs = (re.findall(r"^  (--[\w-]+)", own, re.MULTILINE) for own in sections)
    assert len(theirs) == 17 and {"--outdir", "--lstmdims"} <= set(theirs) - set(ours)
    assert {"--train", "--init"} <= set(ours)
