#!/bin/sh
# Builds the packaged English model: build_en.sh TREEBANK TEXTS WORK
#
# TREEBANK is the folder of UD English-EWT, and TEXTS a folder of .txt or .txt.gz files with a
# paragraph on each line. The result is WORK/en.model. After an interruption, run it again.
set -eu
treebank=${1:?name the folder of the treebank} texts=${2:?name a folder of texts} work=${3:?name a work folder}
here=$(dirname "$0") transformer=${TRANSFORMER:-FacebookAI/roberta-base}
mkdir -p "$work"

bparse train --train "$treebank" --transformer "$transformer" \
    --set transformer_layer=8 --set transformer_mix=4 --set lstm_dim=192 \
    --set halving_updates=1700 --epochs 14 --model "$work/teacher.model" --resume
python "$here/sample_text.py" "$texts" "$work/text" "${WORDS:-2600000}"
bparse parse "$work/teacher.model" --input paragraphs "$work/text" --output-dir "$work/silver" \
    --jobs "${JOBS:-1}"
bparse train --train "$treebank" --silver "$work/silver" --imitate "$transformer" \
    --config "$here/en.yaml" --model "$work/en.model" --resume
