#!/bin/sh
# Test scores with predicted tags, for docs/benchmarks.md.
#
#   benchmarks/accuracy.sh TREEBANK_FOLDER WORK_FOLDER NAME [TRAIN OPTIONS]...
#   benchmarks/accuracy.sh treebanks/ko-2.0 build/ko gbmin --arch gbmin
#
# This gives the parser of `bparse train --tags predicted`, but jackknifes only once for all the
# runs in a work folder. Run it again to go on after an interruption.
set -eu
data=$1 work=$2 name=$3
shift 3
mkdir -p "$work"

[ -f "$work/tagger" ] || bparse tag --train "$data/train.conllu" --model "$work/tagger"
[ -f "$work/train.conllu" ] || bparse jackknife "$data/train.conllu" -o "$work/train.conllu"
for part in dev test; do
    [ -f "$work/$part.conllu" ] ||
        bparse tag "$work/tagger" "$data/$part.conllu" -o "$work/$part.conllu"
done

bparse train --train "$work/train.conllu" --dev "$work/dev.conllu" \
    --model "$work/$name.model" --log "$work/$name.log" --resume "$@"
bparse parse "$work/$name.model" "$work/test.conllu" --precision float32 -o "$work/$name.conllu"
scores=$(bparse eval "$data/test.conllu" "$work/$name.conllu" --json)
echo "$scores" | tee "$work/$name.json"
