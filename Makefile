# build, demo and test need only Go, git and make.

export CGO_ENABLED := 0
export SCOPER_TOOLS ?= $(CURDIR)/.cache/tools

# golangci-lint caches findings by file content, with the paths of the checkout that it saw first.
# In a shared cache it would look for nolint comments there, even after that checkout is gone.
export GOLANGCI_LINT_CACHE := $(CURDIR)/.cache/golangci-lint

# The mock of OCM validates each request with OCM's OpenAPI documents, if they are in this folder.
export SCOPER_OCM_OPENAPI ?= $(wildcard $(CURDIR)/../shared/data/ocm)

VERSION ?= $(shell git describe --tags --always --dirty 2>/dev/null || echo unknown)
LDFLAGS := -X scoper/internal/cli.version=$(VERSION)
LINT_VERSION := 2.12.2

.PHONY: build demo test test-race test-e2e lint fuzz bench bench-fleet dist clean

build:
	go build -ldflags '$(LDFLAGS)' -o bin/scoper ./cmd/scoper

demo: build
	scripts/demo.sh bin/scoper

test:
	go test -timeout 30m ./...

# Targets run in parallel and share what has been read. The race detector needs a C compiler.
# The fleet's random stories would take minutes with it, and the other scenarios run the same code.
test-race:
	CGO_ENABLED=1 go test -race -timeout 30m -skip TestNothingIsLostUnconfirmed ./...

# Installs the real components under SCOPER_TOOLS, and runs them on loopback.
test-e2e: build
	for install in e2e/*/install.sh; do bash "$$install" || exit; done
	SCOPER_BIN=$(CURDIR)/bin/scoper go test -tags e2e -count 1 -p 1 -timeout 60m ./e2e/...

lint:
	go vet -tags e2e ./...
	"$$(scripts/golangci-lint.sh $(LINT_VERSION))" run

# Runs every fuzz test for FUZZTIME.
FUZZTIME ?= 30s
fuzz:
	grep -rEo --include '*_test.go' '^func Fuzz[A-Za-z]*' cmd internal | while IFS=': ' read -r file _ name; do \
		go test -run '^$$' -fuzz "^$$name$$" -fuzztime $(FUZZTIME) -fuzzminimizetime 20x "./$$(dirname "$$file")" || exit; done

bench: build
	SCOPER_BIN=$(CURDIR)/bin/scoper go test -run '^$$' -bench . -benchtime 1x -timeout 60m ./bench

# Measures an idle pass of the reconciler on a real API server with 2,000 clusters.
bench-fleet: build
	bash e2e/hive/install.sh
	SCOPER_BIN=$(CURDIR)/bin/scoper go test -tags e2e -run '^$$' -bench . -benchtime 1x -timeout 60m ./e2e/hive

dist:
	scripts/dist.sh '$(VERSION)' '$(LDFLAGS)'

clean:
	rm -rf bin dist scoper-out
