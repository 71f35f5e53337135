# FLAGS adds flags to a benchmark, and FEATURES adds cargo features:
#     make benchmark-scaling FLAGS='--pin 1 --engine native-optimized --engine wang-kissat' FEATURES=kissat
CARGO ?= cargo
PYTHON ?= python3
FEATURES ?=
FLAGS ?=
RESULTS ?= results

FEATURE_FLAGS = $(addprefix --features ,$(FEATURES))
TARGET_DIR = $(shell $(CARGO) metadata --no-deps --format-version 1 | sed 's/.*"target_directory":"\([^"]*\)".*/\1/')

AGAINST_KISSAT = --scope wang-solve-verified --engine native-optimized --engine wang-kissat --engine wang-kissat-default

BENCHMARKS = $(addprefix benchmark-,compare compare-smoke standard scaling hard tilesets broad search squares ablation)
.PHONY: help setup test test-rust test-python test-slurm lint $(BENCHMARKS) benchmark-micro benchmark-gaps
# Anything beside a benchmark would spoil it.
ifneq ($(filter benchmark-%,$(MAKECMDGOALS)),)
.NOTPARALLEL:
endif

help: ## List the targets
	@sed -n 's/^\([a-z-]*\):.*## \(.*\)/\1:\2/p' Makefile | awk -F: '{ printf "%-25s %s\n", $$1, $$2 }'

setup: ## Install the pinned Z3 for this user, if it is not there yet
	@sh scripts/setup-z3.sh

# Each half has steps that use one core or none, so the two run side by side.
test: ## Run the tests of the crate and of the Python module
	@$(MAKE) --no-print-directory --jobs test-rust test-python

test-rust: setup ## Run the crate's tests, with that of CaDiCaL if it is installed
	$(CARGO) test $(FEATURE_FLAGS) -- --quiet
	@if command -v cadical >/dev/null; then $(CARGO) test --quiet $(FEATURE_FLAGS) --test harness -- --ignored cadical; fi

test-python: VENV = $(TARGET_DIR)/python
test-python: ## Build the Python module for debugging, in an environment of its own, and run its tests
	@[ -x '$(VENV)/bin/pip' ] || $(PYTHON) -m venv '$(VENV)'
	@'$(VENV)/bin/python' -m pip install --quiet --no-compile --disable-pip-version-check -r python/tests/requirements.txt
	env -u CONDA_PREFIX VIRTUAL_ENV='$(VENV)' CARGO_INCREMENTAL=0 MATURIN_NO_MISSING_BUILD_BACKEND_WARNING=1 \
		'$(VENV)/bin/maturin' develop --quiet
	'$(VENV)/bin/python' -m pytest --quiet

test-slurm: setup ## Run the Slurm array script on a private one-node Slurm
	$(CARGO) build $(FEATURE_FLAGS)
	sh scripts/test-slurm.sh '$(TARGET_DIR)/debug/wangbench'

lint: setup ## Check the formatting, and run Clippy
	$(CARGO) fmt --all --check
	$(CARGO) clippy --all-targets $(FEATURE_FLAGS) -- -D warnings
	$(CARGO) clippy --package wangbench-python -- -D warnings

benchmark-compare: ## Compare the default engines on the smoke preset
benchmark-compare: RUN = --preset smoke --samples 7 --timeout-seconds 30
benchmark-compare-smoke: ## Run pipeline_unsat once through all seven pairs
benchmark-compare-smoke: RUN = --case pipeline_unsat --samples 1 --timeout-seconds 30
benchmark-standard: ## Compare the default engines on formulas of up to 6 variables
benchmark-standard: RUN = --preset standard --samples 7 --timeout-seconds 120
benchmark-scaling: ## Compare the default engines on formulas of up to 12 variables
benchmark-scaling: RUN = --preset scaling --samples 7 --timeout-seconds 120
benchmark-hard: ## Compare the native engines on large formulas, and on some that make plain backtracking thrash
benchmark-hard: RUN = --preset hard --samples 3 --timeout-seconds 5 --memory-limit-mib 4096 \
	--engine native-reference --engine native-optimized --engine boolean-z3
benchmark-tilesets: ## Compare the optimized solver and Kissat on published tile sets (needs libclang)
benchmark-tilesets: RUN = --preset tilesets --samples 3 --timeout-seconds 20 $(AGAINST_KISSAT)
benchmark-broad: ## The same on ordinary problems of many families
benchmark-broad: RUN = --preset broad --samples 3 --timeout-seconds 10 --memory-limit-mib 4096 $(AGAINST_KISSAT)
benchmark-search: ## The same on hard packings and rep-tiles, which need plain search
benchmark-search: RUN = --preset search --samples 3 --timeout-seconds 10 $(AGAINST_KISSAT)
benchmark-squares: ## The same on large and pinned squares of aperiodic sets
benchmark-squares: RUN = --preset squares --samples 3 --timeout-seconds 60 --memory-limit-mib 4096 $(AGAINST_KISSAT)
benchmark-ablation: ## Run the optimized solver without each of its methods in turn, to see what each is worth
benchmark-ablation: RUN = --preset broad --samples 1 --timeout-seconds 5 --memory-limit-mib 4096 \
	--scope wang-solve-verified --engine native-optimized --ablate
benchmark-tilesets benchmark-broad benchmark-search benchmark-squares: override FEATURES += kissat

# A run with a wrong answer, or one that was interrupted, still gets its page.
$(BENCHMARKS): benchmark-%: setup
	@mkdir -p '$(RESULTS)'
	@name='$(RESULTS)'/$*-$$(date -u +%Y%m%dT%H%M%SZ); trap : INT; \
	$(CARGO) bench $(FEATURE_FLAGS) --bench compare -- $(RUN) --output "$$name.jsonl" $(FLAGS); status=$$?; \
	if [ -s "$$name.jsonl" ]; then \
		echo "Records: $$name.jsonl" >&2; \
		'$(TARGET_DIR)/release/wangbench' report "$$name.jsonl" --html "$$name.html" >/dev/null || exit; \
		echo "Page:    $$name.html" >&2; \
	fi; \
	exit $$status

benchmark-micro: setup ## Time single steps of the solver with Criterion
	$(CARGO) bench --features micro $(FEATURE_FLAGS) --bench micro -- $(FLAGS)

benchmark-gaps: ## Measure how long each method works without looking at its deadline
	$(CARGO) run --release --no-default-features --example deadline_gaps -- $(FLAGS)
