# The lab needs root and gets it through sudo; cargo always runs as the caller. See docs/lab.md.

# Runs only the tests whose names contain this.
ONLY ?=
# Cargo's choice of test binaries, such as --lib.
TARGETS ?= --tests
# For the test harness, such as --nocapture.
ARGS ?=

# Cargo starts each program on the network of a new lab, which is taken down when the program ends.
IN_LAB = --config 'target."cfg(unix)".runner = ["$(CURDIR)/tests/lab/lab", "run"$(1)]'
comma := ,

export KUBEWRIGHT_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kubewright/tools
PROGRAM = $(or $(CARGO_TARGET_DIR),target)/debug/kubewright

.PHONY: test test-long test-clients test-schema test-docker simulate lint demo bench setup lab-releases
.NOTPARALLEL:

test: setup
	@tests/tools grpcurl standardwebhooks cloud-clients managed-clients opentofu
	cargo test $(call IN_LAB) --no-fail-fast $(TARGETS) -- $(ONLY) $(ARGS)

test-long:
	@tests/setup long
	@tests/tools cloud-clients managed-clients
	cargo test $(call IN_LAB) --no-fail-fast $(TARGETS) -- --ignored --skip simulation $(ONLY) $(ARGS)
	$(if $(ONLY),,$(MAKE) test-schema test-docker test-clients simulate)

test-clients: setup
	cargo build
	tests/clients/run all $(PROGRAM)

test-schema: setup
	cargo build
	tests/schemathesis/run $(PROGRAM)

test-docker: setup
	cargo build
	docker/check $(PROGRAM)

# Unoptimised, this would take hours.
simulate:
	cargo test --release --lib -- --ignored simulation

lint:
	@tests/setup lint
	cargo fmt --check
	cargo clippy --all-targets -- -D warnings
	find .ci docker tests -type f -exec awk 'FNR == 1 && /^#!.*sh$$/ {print FILENAME} {nextfile}' {} + | xargs shellcheck -x
	find src -name '*.sh' -exec shellcheck --shell sh {} +
	$${XDG_CACHE_HOME:-$$HOME/.cache}/kubewright/ruff/bin/ruff check --no-cache tests

demo: setup
	LAB_NAME=$${LAB_NAME:-demo} cargo run $(call IN_LAB,$(comma) "$(CURDIR)/tests/demo")

bench: setup
	tests/bench/run

setup:
	@tests/setup lab

# Needs the internet.
lab-releases: setup
	tests/lab/releases
