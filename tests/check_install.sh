#!/bin/sh
# Installs the committed project as users do, outside the checkout, and runs the main job:
# from a wheel built from the sdist, and from a git URL.
# Usage: check_install.sh PYTHON_WITH_BUILD [PYTHON_TO_CHECK]
set -eu
builder=$1
python=${2:-$1}
checkout=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

git clone --quiet "$checkout" source
"$builder" -m build --sdist --outdir dist source > build.log 2>&1 || { cat build.log; exit 1; }
"$python" -m pip wheel --quiet --no-deps --wheel-dir dist dist/*.tar.gz
cp source/examples/sample/train.conllu en.conllu
cp source/examples/sample/test.conllu in.conllu

train() {
    bparse train --arch gbsibl --train en.conllu --epochs 3 2> train.log || { cat train.log; exit 1; }
    bparse parse model < in.conllu > out.conllu
    bparse eval in.conllu out.conllu
    bparse experiment run table-1 --data source/examples --treebank sample --out runs \
        --only gbmin --seeds 1 --set epochs=1 --set tags=given
}

for package in "$work"/dist/*.whl "git+file://$checkout"; do
    rm -rf environment model* runs
    "$python" -m venv environment
    environment/bin/pip install --quiet "$package"
    (
        PATH="$work/environment/bin:$PATH"
        echo "Dogs eat meat. Do they?" | bparse parse en --input text > text.conllu
        grep "Dogs.*nsubj" text.conllu
        grep -x "# text = Do they?" text.conllu
        if python -c "import sys; sys.exit(sys.version_info >= (3, 15))"; then
            train
        else
            bparse train --train en.conllu 2>&1 | grep "Python 3.11 to 3.14"
        fi
    )
    echo "works with $("$python" --version): ${package##*/}"
done
