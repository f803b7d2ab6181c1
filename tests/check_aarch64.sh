#!/bin/sh
# Compiles the C for aarch64, and runs its tests and the packaged model under qemu-user.
# It needs Debian 12 with gcc-aarch64-linux-gnu, libc6-dev-arm64-cross and qemu-user.
# Usage: check_aarch64.sh PYTHON [PYTEST_OPTION]...
set -eu
python=$1
shift
checkout=$(git rev-parse --show-toplevel)
work=$(mktemp -d)
trap 'rm -rf "$work"' EXIT
cd "$work"

# Debian's Python for arm64, unpacked here. The system's own packages stay as they are.
mkdir -p apt/lists/partial apt/archives/partial root
touch apt/status
apt="apt-get -qq -o APT::Architecture=arm64 -o APT::Architectures=arm64 -o Dir::State=$work/apt
     -o Dir::State::status=$work/apt/status -o Dir::Cache=$work/apt"
$apt update
$apt install --download-only --no-install-recommends python3.11 libpython3.11-dev libstdc++6
for package in apt/archives/*.deb; do dpkg -x "$package" root; done

"$python" -m pip install --quiet --no-compile --target site --python-version 3.11 --only-binary :all: \
    --platform manylinux_2_28_aarch64 --platform manylinux2014_aarch64 \
    click conllu hypothesis networkx numpy pytest pyyaml rich safetensors threadpoolctl webencodings

git clone --quiet "$checkout" source
cd source
ln -s ../configs bilstm_parser/configs  # as setup.py maps it
aarch64-linux-gnu-gcc -shared -fPIC -O3 -std=c11 -Wall -Wextra -Werror -fwrapv -fopenmp-simd \
    -fno-trapping-math -ffp-contract=fast -fvisibility=hidden \
    -isystem ../root/usr/include/python3.11 -idirafter ../root/usr/include \
    bilstm_parser/native/*.c -o bilstm_parser/native/_native.so -lm

emulated="env PYTHONPATH=$work/site qemu-aarch64 -cpu cortex-a72 -L $work/root $work/root/usr/bin/python3.11"
$emulated -m pytest -q tests/native -k "not vnni" "$@"  # those need an x86 compiler
echo "Dogs chase cats. Do they?" | $emulated -m bilstm_parser parse en --input text | grep "Dogs.*nsubj"
