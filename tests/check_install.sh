#!/bin/sh
# Installs the committed project as users do, outside the checkout, and runs the main job:
# from a wheel built from the sdist, and from a git URL.
set -eu
python=$1
checkout=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$checkout" source
"$python" -m build --outdir dist source > build.log 2>&1 || { cat build.log; exit 1; }

for package in "$work"/dist/*.whl "git+file://$checkout"; do
    rm -rf environment model* runs
    "$python" -m venv environment
    environment/bin/pip install --quiet "$package"
    cp source/examples/sample/train.conllu en.conllu
    cp source/examples/sample/test.conllu in.conllu
    (
        PATH="$work/environment/bin:$PATH"
        echo "Dogs chase cats ." | bparse parse en --input tokens | grep nsubj
        bparse train --arch gbsibl --train en.conllu 2> train.log || { cat train.log; exit 1; }
        bparse parse model < in.conllu > out.conllu
        bparse eval in.conllu out.conllu
        bparse experiment run table-1 --data source/examples --treebank sample --out runs \
            --only gbmin --seeds 1 --set epochs=1 --set tags=given
    )
    echo "works: ${package##*/}"
done
