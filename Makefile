# The lab needs root and gets it through sudo; cargo always runs as the caller. See docs/lab.md.

# Runs only the tests whose names contain one of these words.
ONLY ?=
# Cargo's choice of test binaries, such as --bins.
TARGETS ?= --tests
# For the test harness, such as --nocapture.
ARGS ?=

export KUBEWRIGHT_TOOLS ?= $(or $(XDG_CACHE_HOME),$(HOME)/.cache)/kubewright/tools
# Cargo alone would go on without the console, if npm failed.
export KUBEWRIGHT_CONSOLE = required
PROGRAM = $(or $(CARGO_TARGET_DIR),target)/debug/kubewright
RUN = tests/run --targets='$(TARGETS)' --args='$(ARGS)'

.PHONY: test test-long test-clients test-schema test-docker simulate golden record lint demo terraform-provider bench setup lab-releases
.NOTPARALLEL:

test:
	@tests/setup build
	@$(RUN) $(ONLY)

test-long:
	@tests/setup build
	@$(RUN) --long $(ONLY)

# Writes tests/golden's outputs, the JSON in api/ and the provider's client anew. The second run compiles the new files in, and checks them.
golden:
	@tests/setup build
	@UPDATE_GOLDEN=1 $(RUN) golden:: ::the_committed_
	@$(RUN) golden:: committed
	go -C api/terraform generate ./...

# Keeps what the release COMMIT stores, in tests/releases.
record: setup
	@tests/tools cloud-clients managed-clients
	program=$$(tests/releases/build '$(COMMIT)') && tests/lab/lab run \
	  '$(KUBEWRIGHT_TOOLS)/managed-clients/bin/python' -B tests/releases/record.py "$$program" '$(COMMIT)'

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
	cargo test --test planner --config tests/simulation/optimised.toml -- --ignored a_million_histories

lint:
	@tests/setup lint
	cargo fmt --all --check
	cargo clippy --all-targets -- -D warnings
	find .ci api docker tests -name node_modules -prune -o -type f -exec awk 'FNR == 1 && /^#!.*sh$$/ {print FILENAME} {nextfile}' {} + | xargs shellcheck -x tests/lab/library tests/lab/vm
	find src -name node_modules -prune -o -name '*.sh' -exec shellcheck --shell sh {} +
	$${XDG_CACHE_HOME:-$$HOME/.cache}/kubewright/ruff/bin/ruff check --no-cache tests tests/run tests/api-compatibility
	tests/npm-install src/console
	npm --prefix src/console run --silent check
	api/terraform/check

# With KEEP=true, it waits before it cleans up, so that the console can be looked at.
demo: setup
	cargo build
	LAB_NAME=$${LAB_NAME:-demo} tests/lab/lab run tests/demo $(PROGRAM) $(if $(filter true,$(KEEP)),--keep $$$$)

terraform-provider:
	@api/terraform/install $(MIRROR)

bench: setup
	tests/bench/run

setup:
	@tests/setup lab

# Needs the internet.
lab-releases: setup
	tests/lab/releases
