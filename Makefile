# Nothing that these targets start may look for a real AWS account.
test test-browser test-site test-interop test-roles test-release openapi screenshot bench breakages soak .tools/translated.yaml: export AWS_EC2_METADATA_DISABLED := true
test test-browser test-site test-interop test-roles test-release openapi screenshot bench breakages soak .tools/translated.yaml: export AWS_ACCESS_KEY_ID := test
test test-browser test-site test-interop test-roles test-release openapi screenshot bench breakages soak .tools/translated.yaml: export AWS_SECRET_ACCESS_KEY := test
test test-browser test-site test-interop test-roles test-release openapi screenshot bench breakages soak .tools/translated.yaml: export AWS_ENDPOINT_URL := http://127.0.0.1:1

GOLANGCI_LINT ?= golangci-lint

.PHONY: demo build release test test-browser test-site test-interop test-roles test-release openapi screenshot test-aws lint lint-aws bench breakages soak

demo: build
	@bin/klaerfall demo

# KLAERFALL_ROLE is all, or the market roles to build for, such as nb or bkv,lf.
KLAERFALL_ROLE ?= all
comma := ,
ROLES := $(filter-out all,$(subst $(comma), ,$(KLAERFALL_ROLE)))
$(if $(filter-out bkv lf nb msb,$(ROLES)),$(error KLAERFALL_ROLE is $(KLAERFALL_ROLE); use all, or any of bkv, lf, nb and msb with commas between))
ROLE_TAGS := $(subst $() ,,$(addprefix $(comma)role_,$(ROLES)))

build:
	go build $(if $(ROLES),-tags $(ROLE_TAGS)) -o bin/klaerfall ./cmd/klaerfall

ARCHIVE = bin/klaerfall-$(shell go env GOOS)-$(shell go env GOARCH).tar.gz

release:
	rm -rf bin/release && mkdir -p bin/release/klaerfall
	CGO_ENABLED=0 go build $(if $(ROLES),-tags $(ROLE_TAGS)) -trimpath -ldflags='-s -w' -o bin/release/klaerfall/ ./cmd/klaerfall
	cp -R README.md docs bin/release/klaerfall/
	tar -czf $(ARCHIVE) -C bin/release klaerfall

test:
	go test -timeout 20m ./...

# These need Chromium: `chromium` on the PATH, or the program that KLAERFALL_CHROMIUM names.
test-browser: .tools/browser/installed
	go test -tags browser ./internal/acceptance -count 1 -run '^TestBrowser'

# A first day with real programs. It also needs Glewlwyd, Caddy and systemd-analyze; docs/service.md has their packages.
test-site: build
	go test -tags browser ./internal/acceptance -count 1 -run '^TestSite'

# The official MCP client for Python, against both runtimes.
test-interop: build .tools/interop/installed
	.tools/interop/bin/ruff check --no-cache infra
	go test -tags browser ./internal/acceptance -count 1 -run '^TestInterop'

test-roles:
	go test -tags roles ./infra/roles -count 1 -timeout 20m

test-release openapi: release .tools/oasdiff
	ARCHIVE=$(ARCHIVE) infra/release/run $(if $(filter openapi,$@),--accept)

.tools/oasdiff:
	GOBIN='$(CURDIR)/.tools' go install github.com/oasdiff/oasdiff@v1.39.0

screenshot: .tools/browser/installed
	go test -tags browser ./internal/acceptance -count 1 -run '^TestBrowserShowsTheDemo$$' -screenshot '$(CURDIR)/docs/inbox.png'

# The linter's cache keeps findings with their paths. Those of another checkout would escape its exclusions.
lint: export GOLANGCI_LINT_CACHE := $(CURDIR)/.tools/lint-cache
lint:
	go vet -tags browser,roles ./...
	$(GOLANGCI_LINT) run --build-tags browser,roles ./...
	cd infra/peerbench && go vet ./... && $(GOLANGCI_LINT) run ./...
	cd infra/witness && go vet ./... && $(GOLANGCI_LINT) run ./...

bench:
	go test -p 1 -run '^$$' -bench . -benchtime 1x -timeout 0 ./...
	infra/peerbench/run.sh

breakages:
	go run ./infra/breakages

SEEDS ?= 100000

soak:
	go test ./internal/simulation -run TestSoak -v -timeout 0 -soak $(SEEDS)

# AWS_TARGET is ministack, the URL of an emulator that is running, or account.
AWS_TARGET ?= ministack
# The browser knows the sign-in page of MiniStack only.
AWS_TAGS := $(if $(filter ministack,$(AWS_TARGET)),-tags browser)

test-aws lint-aws .tools/translated.yaml: export PATH := $(CURDIR)/.tools/aws/bin:$(PATH)
test-aws lint-aws .tools/translated.yaml: export SAM_CLI_TELEMETRY := 0

test-aws: build .tools/aws/installed .tools/interop/installed
	go mod download
	KLAERFALL_TEST_AWS=$(AWS_TARGET) go test $(AWS_TAGS) ./internal/acceptance -count 1 -parallel 32 -timeout 40m -v -run /deployed

lint-aws: .tools/aws/installed .tools/node_modules/installed
	cfn-lint
	.tools/node_modules/.bin/asl-validator --json-path statemachines/approval.asl.json

# The template as CloudFormation gets it. With KLAERFALL_TEMPLATE naming it, `make test` takes the roles from there.
.tools/translated.yaml: template.yaml .tools/aws/installed
	HTTPS_PROXY=http://127.0.0.1:1 sam validate --debug --region eu-central-1 2>$@.log
	awk '/^[0-9-]+ [0-9:,]+ \|/ {on = /Translated template is/; next} on' $@.log >$@

.tools/aws/installed .tools/interop/installed: .tools/%/installed: infra/%/requirements.txt
	python3 -m venv $(@D)
	$(@D)/bin/pip install --quiet --no-compile --requirement $<
	touch $@

.tools/node_modules/installed: infra/aws/package.json
	mkdir -p .tools && cp $< .tools/
	npm install --prefix .tools --silent --ignore-scripts --no-audit --no-fund
	touch $@

.tools/browser/installed: infra/browser/package.json
	mkdir -p $(@D) && cp $< $(@D)/
	npm install --prefix $(@D) --silent --ignore-scripts --no-audit --no-fund
	touch $@

# `sam build` calls these, with ARTIFACTS_DIR set.
KLAERFALL_ARCH ?= arm64
# With `all`, wake also gets the drivers anthropic and openai.
KLAERFALL_DRIVERS ?= bedrock
FUNCTION_TAGS := lambda.norpc,bedrockonly
ifeq ($(KLAERFALL_DRIVERS),all)
FUNCTION_TAGS := lambda.norpc
endif

build-%Function:
	CGO_ENABLED=0 GOOS=linux GOARCH=$(KLAERFALL_ARCH) go build -tags $(FUNCTION_TAGS)$(ROLE_TAGS) -trimpath -ldflags='-s -w' \
		-o "$(ARTIFACTS_DIR)/bootstrap" ./functions/$(shell echo $* | tr A-Z a-z)
	cp -R settings "$(ARTIFACTS_DIR)/"
