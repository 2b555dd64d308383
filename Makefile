# "make run" and "make test" need only Go.

ARGS   ?=
DATA   ?=
PART   ?= .
SCORER ?=

LINT_VERSION := v2.15.0
LINT         := bin/lint-$(LINT_VERSION)/golangci-lint

.PHONY: run build test quick lint accept bench generate

run: build ## Clean the built-in flat; ARGS adds flags
	bin/wend clean $(ARGS)

build:
	CGO_ENABLED=0 go build -o bin/wend ./cmd/wend

test:
	go test ./...

quick: ## The tests without whole missions
	go test $$(go list ./... | grep -v -e /internal/run -e /cmd/)

lint: $(LINT)
	$(LINT) run

$(LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

accept: build ## PART is Flat, Plans, Explore, Maps or Search; all but Flat need DATA
	go test -tags accept -count 1 -timeout 2h -v -run 'Test$(PART)' ./internal/accept -args \
		-wend '$(abspath bin/wend)' -data '$(abspath $(DATA))' -scorer '$(abspath $(SCORER))'

bench:
	go test -run '^$$' -bench . -benchtime 3x ./internal/run

generate: ## The message types and config/vacuum.yaml
	go generate ./...
	go test ./internal/run -run TestConfig -update
