PYTHON ?= python3
BIN := .venv/bin
UV := uv==0.14.0

.PHONY: setup demo test test-quick test-slow lint format messages lock

setup: .venv/installed

$(BIN)/uv:
	$(PYTHON) -m venv .venv
	$(BIN)/python -m pip install --quiet $(UV)

.venv/installed: pyproject.toml constraints.txt | $(BIN)/uv
	$(BIN)/uv pip install --quiet --compile-bytecode --python $(BIN)/python -c constraints.txt -e '.[dev]'
	$(BIN)/python -m compileall -q deskhand graphs nodes tools librarian memory provider ledger state
	touch $@

demo: setup
	$(BIN)/deskhand demo

# Side by side, since mypy uses one core.
test: setup
	$(MAKE) --no-print-directory -j2 lint test-quick

test-quick: setup
	$(BIN)/pytest -q -n auto --dist worksteal -m 'not slow and not live and not release'

test-slow: setup
	$(BIN)/pytest -q -n auto -m slow

lint: setup
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports

format: setup
	$(BIN)/ruff format --quiet .
	$(BIN)/ruff check --fix --quiet .

messages: setup
	$(BIN)/python -m scripts.messages

PIN := $(BIN)/uv pip compile --quiet --universal --python-version 3.11 --no-annotate --no-header
lock: $(BIN)/uv
	$(PIN) --all-extras pyproject.toml -o constraints.txt
	$(PIN) evals/bench/peers.in -o evals/bench/peers.txt
	$(subst 3.11,3.12,$(PIN)) $(MODEL_PEERS).in -o $(MODEL_PEERS).txt

.PHONY: eval eval-accept
eval: setup
	$(BIN)/deskhand eval run --shipped

eval-accept: setup
	SHOP_URL=http://shop.invalid SHOP_TOKEN=unused $(BIN)/deskhand eval accept evals/cases/support --reload-tools
	$(BIN)/deskhand eval accept evals/cases/notes evals/cases/played

# Results are kept by commit, and a second run does only the tries that are missing. A failed case exits 1.
.PHONY: eval-live
SCENARIOS := chases-a-parcel zh-wants-all-back only-asks-about-refunds wants-part-back zh-needs-the-tracking-number
RETAIL_TASKS := 66 77 61
LIVE = --live --repeat $(or $(K),2) --resume .bench/live/$(shell git rev-parse --short HEAD)
eval-live: setup
	$(BIN)/deskhand eval run evals/cases/customers $(SCENARIOS:%=--only %) $(LIVE)/shop.json || [ $$? = 1 ]
	$(if $(DATA),$(BIN)/deskhand eval retail --data $(DATA)/agent $(RETAIL_TASKS:%=--task %) --max-turns 4 $(LIVE)/retail.json || [ $$? = 1 ])

.PHONY: bench-agent
bench-agent: setup .venv-peers/installed
	$(BIN)/python -m evals.bench.agent --peers .venv-peers/bin/python

.PHONY: bench-api-start
bench-api-start: setup
	$(BIN)/python -m evals.bench.api_start $(or $(DOCUMENT),$(error Name Stripe's document: DOCUMENT=path/to/spec3.json)) \
		$(or $(TOOLS),GetCharges GetCustomers PostRefunds)

.PHONY: bench-organize
bench-organize: setup .venv-peers/installed
	$(BIN)/python -m evals.bench.organize $(or $(DATA),$(error Name a set of notes: DATA=path/to/til.jsonl.gz)) --peers .venv-peers/bin/python

.PHONY: bench-documents
TESSDATA ?= .bench/tesseract/share/tessdata
bench-documents: setup .venv-peers/installed $(TESSDATA)
	$(BIN)/python -m evals.bench.documents --peers .venv-peers/bin/python --tessdata $(TESSDATA) $(ARGS) \
		--cases $(or $(CASES),$(error Name a folder of cases: CASES=path/to/cases)) \
		--documents $(or $(DOCUMENTS),$(error Name a folder of documents: DOCUMENTS=path/to/documents))

# Kreuzberg has Tesseract built in, but not its languages.
.bench/tesseract/share/tessdata:
	micromamba create --quiet --yes --prefix $(CURDIR)/.bench/tesseract --override-channels -c conda-forge --no-deps tesseract

.venv-peers/installed: evals/bench/peers.txt | $(BIN)/uv
	$(BIN)/uv venv --quiet --allow-existing --python $(BIN)/python .venv-peers
	$(BIN)/uv pip sync --quiet --compile-bytecode --python .venv-peers/bin/python $<
	touch $@

.PHONY: test-cluster
BESIDE_SERVICES := .venv-cluster/bin/python -m tests.deskhand.cluster.services .cluster/bin
test-cluster: .venv-cluster/installed .cluster/bin/postgres
	$(BESIDE_SERVICES) .venv-cluster/bin/pytest -q $(or $(TESTS),-m 'not slow' $(ON_POSTGRES) tests/deskhand/cluster)

ON_POSTGRES := tests/graphs tests/nodes/model/test_gate.py tests/tools/policy tests/memory tests/deskhand/server tests/deskhand/console tests/tools/notifications tests/deskhand/backend
.venv-cluster/installed: pyproject.toml constraints.txt | $(BIN)/uv .cluster/bin/postgres
	$(BIN)/uv venv --quiet --allow-existing --python .cluster/bin/python .venv-cluster
	$(BIN)/uv pip install --quiet --compile-bytecode --python .venv-cluster/bin/python -c constraints.txt -e '.[dev,cluster]'
	touch $@

.cluster/bin/postgres:
	micromamba create --quiet --yes --prefix $(CURDIR)/.cluster --override-channels -c conda-forge postgresql redis-server python=3.12

.PHONY: test-live
test-live: setup .live/llama/bin/llama-server .live/smollm.gguf
	$(BIN)/pytest -q -m live tests/live

.live/llama/bin/llama-server:
	micromamba create --quiet --yes --prefix $(CURDIR)/.live/llama --override-channels -c conda-forge 'llama.cpp>=9222=cpu*'

.live/smollm.gguf: scripts/to_gguf.py | $(BIN)/uv
	$(BIN)/uv run --quiet --script $< smollm $@

.PHONY: bench-model bench-model-peers
MODEL_PEERS := evals/bench_model/peers/requirements
LOCAL_MODEL := $(if $(URL),,.bench/model/env/bin/ollama .bench/model/Modelfile)
BENCH_MODEL := $(BIN)/python -m evals.bench_model --split all $(if $(URL),--url $(URL)) $(if $(MODEL),--model $(MODEL))
bench-model: setup $(LOCAL_MODEL)
	$(BENCH_MODEL) $(ARGS)

bench-model-peers: setup $(LOCAL_MODEL) .bench/peers/installed
	$(BENCH_MODEL) --harness create_agent pydantic-ai forge $(ARGS)

.bench/model/env/bin/ollama:
	micromamba create --quiet --yes --prefix $(CURDIR)/.bench/model/env --override-channels -c conda-forge 'ollama=0.24.0=cpu*'

.bench/model/Modelfile: | $(BIN)/uv
	$(BIN)/uv run --quiet --script scripts/to_gguf.py granite $(@D)/granite.gguf $(if $(THREADS),--threads $(THREADS))

.bench/peers/bin/python:
	micromamba create --quiet --yes --prefix $(CURDIR)/.bench/peers --override-channels -c conda-forge python=3.12

.bench/peers/installed: $(MODEL_PEERS).txt | $(BIN)/uv .bench/peers/bin/python
	$(BIN)/uv pip install --quiet --python .bench/peers/bin/python -r $<
	touch $@

.PHONY: bench-vaults
bench-vaults: setup
	$(BIN)/python -m evals.bench.vaults $(or $(VAULTS),$(error Name a folder of vaults: VAULTS=path/to/vaults)) $(ARGS)

.PHONY: bench-scale
bench-scale: setup
	$(BIN)/python -m evals.bench.scale

.PHONY: test-browser bench-console
test-browser: .venv/browser .venv/node_modules/axe-core
	$(BIN)/pytest -q -n auto --dist worksteal tests/browser $(ARGS)

.venv/node_modules/axe-core: | $(BIN)/uv
	npm install --silent --no-save --prefix .venv axe-core@4.14.2

.venv/browser: .venv/installed
	$(BIN)/uv pip install --quiet --python $(BIN)/python -c constraints.txt -e '.[dev,browser]'
	touch $@

bench-console: setup
	$(BIN)/python -m evals.bench.console

.PHONY: test-chat-ui
CHAT_UI_REPO ?= https://github.com/langchain-ai/agent-chat-ui
CHAT_UI_COMMIT := fdc87e65307581b02898d33c62b3f285e56bd85b
test-chat-ui: .venv/browser .chat-ui/.next/BUILD_ID
	$(BIN)/pytest -q tests/chat_ui

.chat-ui/package.json:
	git init --quiet .chat-ui
	git -C .chat-ui fetch --quiet --depth 1 $(CHAT_UI_REPO) $(CHAT_UI_COMMIT)
	git -C .chat-ui checkout --quiet FETCH_HEAD

.chat-ui/.next/BUILD_ID: | .chat-ui/package.json
	cd .chat-ui && npx --yes pnpm@10.5.1 install --frozen-lockfile
	cd .chat-ui && NEXT_TELEMETRY_DISABLED=1 NEXT_FONT_GOOGLE_MOCKED_RESPONSES=$(CURDIR)/tests/chat_ui/fonts.cjs npx next build --no-lint

.PHONY: test-release
test-release: setup
	$(BIN)/pytest -q -m release tests/release

.PHONY: bench bench-commands bench-memory bench-public
bench: bench-agent bench-commands bench-console bench-memory bench-scale $(if $(DATA),bench-public)

bench-commands bench-memory: bench-%: setup
	$(BIN)/python -m evals.bench.$*

TIL := $(DATA)/notes/til.jsonl.gz
HOWTOCOOK := $(DATA)/notes/howtocook.jsonl.gz
bench-public: setup
	$(MAKE) bench-organize DATA=$(TIL)
	$(BIN)/python -m evals.bench.topics $(TIL) $(HOWTOCOOK)
	$(BIN)/python -m evals.bench.tidy $(TIL)
	$(BIN)/python -m evals.bench.model_calls $(TIL)
	$(BIN)/python -m evals.bench.model_calls $(HOWTOCOOK)
	$(BIN)/python -m evals.claims --data $(DATA)/agent
	$(BIN)/deskhand eval retail --data $(DATA)/agent
	$(BIN)/python -m evals.retrieval $(DATA)/agent --work .bench
