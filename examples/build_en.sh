#!/bin/sh
# Builds the packaged English model: build_en.sh TREEBANK TEXTS WORK
#
# TREEBANK is the folder of UD English-EWT, and TEXTS a folder of .txt or .txt.gz files with a
# paragraph on each line. The result is WORK/en.model. After an interruption, run it again.
set -eu
treebank=${1:?name the folder of the treebank} texts=${2:?name a folder of texts} work=${3:?name a work folder}
mkdir -p "$work"

bparse train --train "$treebank" --transformer "${TRANSFORMER:-FacebookAI/roberta-base}" \
    --model "$work/teacher.model" --resume
python "$(dirname "$0")/sample_text.py" "$texts" "$work/text" "${WORDS:-1200000}"
bparse parse "$work/teacher.model" --input paragraphs "$work/text" --output-dir "$work/silver" \
    --jobs "${JOBS:-1}"
bparse train --train "$treebank" --silver "$work/silver" --set float16=true \
    --model "$work/en.model" --resume
