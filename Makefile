PYTHON ?= python3
BIN := .venv/bin
TEX_PACKAGES := lmodern texlive-fonts-recommended texlive-latex-extra texlive-latex-recommended \
	texlive-plain-generic texlive-publishers texlive-science
# One file from each of those packages.
TEX_FILES := lmodern.sty ptmr8t.tfm lineno.sty booktabs.sty epsf.sty IEEEtran.cls algorithm2e.sty
LOCK := requirements-dev.txt

.PHONY: demo formulas glyphs hooks lock papers references roles schema tables test tex tokenizers weights wheel words

demo: .venv/default
	$(BIN)/paperparts parse examples/paper.pdf --out out
	@echo "Now read out/paper/document.md"

test: .venv/dev tex wheel
	$(BIN)/ruff check .
	$(BIN)/ruff format --check .
	$(BIN)/mypy
	$(BIN)/lint-imports
	$(BIN)/pytest --numprocesses auto --maxprocesses 4 --dist loadfile

# As a stranger has it: in a new environment outside the checkout, with no extra.
wheel: .venv/default
	tmp=$$(mktemp -d) && trap 'rm -r "$$tmp"' EXIT && \
	$(BIN)/pip wheel --quiet --no-deps --wheel-dir "$$tmp" . && $(PYTHON) -m venv "$$tmp/env" && \
	"$$tmp/env/bin/pip" install --quiet --no-compile "$$tmp"/*.whl && \
	cp examples/paper.pdf tests/installed.py "$$tmp" && (cd "$$tmp" && env/bin/python installed.py)

hooks: .venv/dev
	$(BIN)/pre-commit install

# For every system and supported Python. It keeps the versions that it can; UPGRADE=--upgrade renews them all.
lock: .venv/default
	$(BIN)/pip install --quiet uv
	$(BIN)/uv pip compile pyproject.toml --quiet --all-extras --universal --python-version 3.11 --no-annotate \
		--custom-compile-command "make lock" --output-file $(LOCK) $(UPGRADE)

schema: .venv/default
	$(BIN)/python -c "import json, msgspec, paperparts; \
	print(json.dumps(msgspec.json.schema(paperparts.Document), indent=1))" > docs/document.schema.json

# ARTICLES is a tar file or a folder of JATS XML.
SYNTH := $(BIN)/paperparts synth --no-images
papers: .venv/dev tex
	$(SYNTH) --articles $(ARTICLES) --excerpt --papers 1500 --seed 1 --out build/excerpts
	$(SYNTH) --excerpt --papers 300 --seed 2 --out build/grammar
	$(SYNTH) --articles $(ARTICLES) --papers 80 --seed 3 --out build/whole

weights: papers
	$(BIN)/paperparts train lines --out build/lines
	$(BIN)/paperparts train lines --preset fine-tune --start-from build/lines --data build/lines/synth/test.json \
		--data build/excerpts/train.json --data build/whole/train.json --data build/grammar/train.json --out build/tuned
	cp build/tuned/lines.onnx src/paperparts/parsing/layout/lines/lines.onnx
	$(BIN)/paperparts train lines --preset scans --out build/scans
	cp build/scans/lines.onnx src/paperparts/parsing/layout/lines/scans.onnx

# It learns from the fonts that TeX Live has; docs/text.md names the packages of the shipped weights.
glyphs: .venv/dev tex
	$(BIN)/paperparts train glyphs --out build/glyphs
	cp build/glyphs/glyphs.onnx src/paperparts/reading/shapes/glyphs.onnx

tables: .venv/dev
	$(BIN)/paperparts train tables $(ARTICLES) --out build/tables
	cp build/tables/tables.onnx src/paperparts/parsing/tables/tables.onnx

roles: papers
	$(BIN)/paperparts train roles --data build/excerpts --data build/whole --data build/grammar --out build/roles
	cp build/roles/roles.onnx src/paperparts/parsing/roles/roles.onnx

# SOURCES is a folder with .tex files. docs/mathematics.md names the fonts that it needs.
formulas: .venv/dev tex
	$(BIN)/paperparts train formulas $(ARTICLES) $(SOURCES) --out build/formulas
	cp build/formulas/formulas.onnx src/paperparts/parsing/formulas/formulas.onnx

# LABELLED is GROBID's citation corpus.
references: .venv/dev tex
	$(BIN)/paperparts train references $(ARTICLES) --labelled $(LABELLED) --out build/references
	cp build/references/references.onnx src/paperparts/parsing/references/references.onnx

words: .venv/default
	$(BIN)/paperparts train words $(ARTICLES) --out src/paperparts/core/words.txt.gz

# PAPERS is a folder of real PDFs. Tokens are tied to their weights, so a released model is never replaced.
FIGURES := --data build/figures/real --data build/figures/made
tokenizers: .venv/dev tex
	$(BIN)/paperparts synth --papers 600 --seed 5 --no-images --out build/synth
	$(BIN)/paperparts parse build/synth/pdfs --out build/parsed/made --dpi 300
	$(BIN)/paperparts parse $(PAPERS) --out build/parsed/real --dpi 300
	$(BIN)/paperparts dataset build/parsed/made --out build/figures/made --keep all --test-share 0 --no-ocr
	$(BIN)/paperparts dataset build/parsed/real --out build/figures/real --keep all --test-share 0.1
	$(BIN)/paperparts train tokenizer $(FIGURES) --out build/default
	$(BIN)/paperparts train tokenizer $(FIGURES) --out build/compact --preset compact --start-from build/default

tex:
	@if command -v pdflatex >/dev/null && kpsewhich $(TEX_FILES) >/dev/null; then exit 0; fi; \
	if [ "$$(id -u)" = 0 ]; then root=env; elif sudo -n true 2>/dev/null; then root="sudo -n env"; fi; \
	if [ -n "$$root" ] && command -v apt-get >/dev/null; then \
		$$root apt-get update -qq && \
		$$root DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $(TEX_PACKAGES); \
	else \
		echo "The generator needs TeX Live. Install all of it, or on Debian and Ubuntu:"; \
		echo "  sudo apt-get install --no-install-recommends $(TEX_PACKAGES)"; exit 1; \
	fi

.venv/default: pyproject.toml
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --editable .
	touch $@

.venv/dev: pyproject.toml $(LOCK)
	$(PYTHON) -m venv .venv
	$(BIN)/pip install --quiet --requirement $(LOCK) --editable ".[data,models,ray,dev]"
	touch .venv/default $@
