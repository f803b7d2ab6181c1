#!/bin/sh
# Official scores from word forms alone, for docs/benchmarks.md.
#
#   benchmarks/forms_only.sh MODEL GOLD [PARSE OPTIONS]...
set -eu
model=$1 gold=$2
shift 2
awk -F '\t' -v OFS='\t' '!/^#/ && NF == 10 { for (i = 3; i <= 10; i++) $i = "_" } 1' "$gold" |
    bparse parse "$model" --quiet "$@" | bparse eval "$gold" - --json
