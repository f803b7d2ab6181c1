PYTHON ?= python3
VENV ?= .venv
PEERS ?= build/peers
DATA ?= ../shared/treebanks
KO ?= ko-2.0
EN ?= en-2.0
ORV ?= orv-2.13
ZH ?= zh-1.4
RUNS ?= runs
VECTORS ?= build/bert.vec
JOBS ?= 2

BIN := $(abspath $(VENV))/bin
NATIVE := $(wildcard bilstm_parser/native/*.[ch])
WHEEL_TOOLS := build/wheel-tools
SAMPLE := examples/sample
export PATH := $(BIN):$(PATH)

.PHONY: demo test lint install-check package-check guide-check wheels wheel-check sanitize fuzz kills bench bench-peers reproduce clean

demo: $(VENV)/.run
	echo "Dr. Lee doesn't sell cats." | $(BIN)/bparse parse en --input text --quiet | $(BIN)/bparse analyze trees -
	mkdir -p build/demo
	$(BIN)/bparse train --train $(SAMPLE)/train.conllu --dev $(SAMPLE)/dev.conllu \
		--model build/demo/model --force
	$(BIN)/bparse parse build/demo/model --tags predicted < $(SAMPLE)/test.conllu > build/demo/out.conllu
	$(BIN)/bparse eval $(SAMPLE)/test.conllu build/demo/out.conllu

test: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --maxprocesses 8

lint: $(VENV)/.dev
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	mkdir -p build/lint
	CFLAGS=-Werror $(BIN)/python setup.py -q build_ext --force -b build/lint -t build/lint

install-check: $(VENV)/.dev
	$(MAKE) -j2 package-check guide-check

# WITH names another Python to install into.
package-check: $(VENV)/.dev
	sh tests/check_install.sh $(BIN)/python $(WITH)

guide-check: $(VENV)/.dev
	$(BIN)/python tests/check_guides.py

# PLATFORMS may name some of those in tools/targets.py. Both targets need micromamba.
wheels: $(WHEEL_TOOLS)/.ready
	$(WHEEL_TOOLS)/bin/python tools/build_wheels.py $(PLATFORMS)

wheel-check: wheels
	$(WHEEL_TOOLS)/bin/python tools/check_wheels.py $(PLATFORMS)

# Builds a second copy of the package with GCC's sanitizers. Python itself is not built with
# them, so their runtime is preloaded, and its own allocations are not reported as leaks.
SANITIZERS := -fsanitize=address,undefined -fno-sanitize-recover=all -fno-wrapv -g
sanitize: $(VENV)/.dev
	CC=gcc CFLAGS="$(SANITIZERS)" LDFLAGS="$(SANITIZERS)" \
		$(BIN)/python setup.py -q build --force --build-base build/sanitize --build-lib build/sanitize/lib
	cd build/sanitize/lib && LD_PRELOAD=$$(gcc -print-file-name=libasan.so) ASAN_OPTIONS=detect_leaks=0 \
		$(BIN)/python -m pytest -q --capture=sys $(CURDIR)/tests/native $(CURDIR)/tests/document/test_columns.py

fuzz: $(VENV)/.dev
	$(BIN)/pytest -q -n auto --hypothesis-profile fuzz -m hypothesis \
		tests/readers/test_reader.py tests/document/test_columns.py tests/stored/test_model.py tests/vocabulary/test_vectors.py \
		tests/tokenizer

kills: $(VENV)/.run
	$(BIN)/python benchmarks/kills.py

# TEXTS are LANGUAGE=PATH. For them and for OPTIONS, see `benchmarks/speed.py --help`.
SPEED = $(BIN)/python benchmarks/speed.py $(TEXTS) $(if $(GOLD),--gold $(GOLD)) $(OPTIONS)
bench: $(VENV)/.run
	$(SPEED) --part models --part short --part ways

bench-peers: $(VENV)/.run $(PEERS)/models/zh_core_web_sm
	$(SPEED) --peers $(PEERS)

# The runs of reproduction/README.md. OPTIONS may hold --scheduler, with JOBS=1.
RUN = $(BIN)/bparse experiment run --data "$(DATA)" --out "$(RUNS)" --jobs $(JOBS) $(OPTIONS)
PARSERS_OF_TABLE_1 := --only tbmin --only tbext --only gbmin --only gbsibl
SUBSET = --treebank $(EN) --words 50000 --set average_epochs=1
FIGURE_3 = $(RUN) figure-3 $(SUBSET) --set batch_size=16 --set epochs=8
FIGURE_6 = $(RUN) figure-6 $(SUBSET) --set batch_size=8 --set epochs=4
STACK_LSTM = $(RUN) stack-lstm --set batch_size=16 --set epochs=10
ABLATIONS := --seeds 3 --only stack-lstm --only no-pos --only no-composition --only s-rnn
reproduce: $(VENV)/.dev $(VECTORS)
	$(RUN) table-1 --treebank $(KO) --set patience=3 $(PARSERS_OF_TABLE_1)
	$(RUN) table-1 --treebank $(EN) --set patience=2 --seeds 4 $(PARSERS_OF_TABLE_1)
	$(RUN) table-1 --treebank $(ZH) --set patience=2 --seeds 4 $(PARSERS_OF_TABLE_1)
	$(RUN) table-1 --treebank $(ORV) --set patience=3 --seeds 4 --only 'gbmin*'
	$(RUN) protocol --treebank $(KO) --seeds 1
	$(RUN) dropout --treebank $(KO) --seeds 3
	$(FIGURE_3) --seeds 1
	$(FIGURE_3) --seeds 4 --only '*gb*+±2' --only 'plain-gb*+±1' --only gbmin --only gbsibl
	$(FIGURE_6) --seeds 1 --only '?bmin' --only tbmin-s0L --only tbmin-s2R --only 'gbmin-[scg]'
	$(FIGURE_6) --seeds 4 --only tbmin-s1R --only 'tbmin-s0L~' --only 'tbmin-s1R~'
	$(FIGURE_6) --seeds 6 --only tbmin --only 'tbmin-s[01]' --only tbmin-b0
	$(STACK_LSTM) $(SUBSET) --vectors "$(VECTORS)" --seeds 1
	$(STACK_LSTM) $(SUBSET) --vectors "$(VECTORS)" $(ABLATIONS)
	$(STACK_LSTM) --treebank $(ZH) --set average_epochs=1 --set tags=given --set vectors=false \
		$(ABLATIONS) --only chen-manning
	$(BIN)/bparse experiment report "$(RUNS)" --impact-sentences 1000

build/bert.vec: | $(VENV)/.dev
	mkdir -p build
	$(BIN)/pip install --quiet huggingface_hub
	$(BIN)/python reproduction/bert_vectors.py $@

clean:
	rm -rf build dist *.egg-info bilstm_parser/native/*.so $(VENV)/.run $(VENV)/.dev

$(BIN)/pip:
	$(PYTHON) -m venv $(VENV)

$(VENV)/.run: setup.cfg setup.py $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet -e .
	touch $@

$(VENV)/.dev: setup.cfg setup.py $(NATIVE) | $(BIN)/pip
	$(BIN)/pip install --quiet -e '.[dev]'
	touch $@ $(VENV)/.run

$(WHEEL_TOOLS)/.ready:
	$(PYTHON) -m venv $(WHEEL_TOOLS)
	$(WHEEL_TOOLS)/bin/pip install --quiet 'setuptools>=70.1' wheel 'ziglang~=0.17.1'
	touch $@

$(PEERS)/bin/spacy:
	$(PYTHON) -m venv $(PEERS)
	$(PEERS)/bin/pip install --quiet 'spacy~=3.8' spacy-pkuseg

# PyPI lacks spaCy's models.
$(PEERS)/models/zh_core_web_sm: | $(PEERS)/bin/spacy
	micromamba create --quiet --yes --prefix $(abspath $(PEERS))/models --channel conda-forge \
		--no-deps $(patsubst %,spacy-model-%_sm=3.8,en_core_web de_core_news zh_core_web)
