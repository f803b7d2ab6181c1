#!/bin/sh
# Jackknifing from the small commands. It writes the same file as `bparse jackknife`.
#
#   sh jackknife.sh train.conllu 5 > tagged.conllu
#   sh jackknife.sh train.conllu 5 --arch gbmin --epochs 10 > parsed.conllu
#
# With options after the number of folds, it trains parsers with them instead of taggers.
set -eu

if [ $# -lt 1 ]; then
    echo "usage: $0 TREEBANK [FOLDS [TRAIN OPTIONS]...]" >&2
    exit 2
fi
treebank=$1
folds=${2:-5}
shift $(($# > 1 ? 2 : 1))

work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
trap 'exit 130' INT TERM

fold=1
while [ "$fold" -le "$folds" ]; do
    bparse split "$treebank" --fold "$fold/$folds" --train-out "$work/rest" --test-out "$work/fold"
    if [ $# -eq 0 ]; then
        bparse tag --train "$work/rest" --model "$work/model" --force
        bparse tag "$work/model" < "$work/fold" >> "$work/result"
    else
        bparse train --train "$work/rest" --model "$work/model" --force "$@"
        # The model's own record says whether it expects predicted tags.
        tags=auto
        if bparse info "$work/model" --json | grep -q '"tags": "predicted"'; then tags=predicted; fi
        bparse parse "$work/model" --tags "$tags" < "$work/fold" >> "$work/result"
    fi
    fold=$((fold + 1))
done

# The folds are consecutive, so joining them restores the order.
cat "$work/result"
