# "make run" needs only Go. "make test" installs the Debian packages that it lacks.

ARGS   ?=
DATA   ?=
PART   ?= .
SCORER ?=
RESULTS ?=
PREFIX ?= $(HOME)/.local
BIN    ?= bin/wend
BOARD  ?= uno
TIME   ?= 30s
PORT   ?= /dev/ttyACM0

# How the program reaches ROS 2: dds, rclgo or none.
TRANSPORT ?= $(shell pkg-config --exists 'CycloneDDS >= 0.10 CycloneDDS < 0.11' 2>/dev/null && echo dds || echo none)
GO         = scripts/go-for $(TRANSPORT)

# The benchmarks compare with this commit, built on the same machine.
RELEASE  := 23055cb
RELEASED := bin/release-$(RELEASE)-$(TRANSPORT)/wend

LINT_VERSION := v2.15.0
LINT         := bin/lint-$(LINT_VERSION)/golangci-lint

# The linter's cache holds absolute paths. Those of a checkout that is gone make it report generated files.
export GOLANGCI_LINT_CACHE := $(abspath bin/lint-cache)

.PHONY: run build install packages browsers gazebo python mosquitto test quick test-web test-firmware test-ros test-dist test-release dist firmware flash emulator race fuzz lint accept accept-ros bench profile generate

run: build ## Clean the built-in flat; ARGS adds flags
	$(BIN) clean $(ARGS)

build:
	$(GO) build -o '$(BIN)' ./cmd/wend

install: build ## The program, and the ROS 2 package wend
	scripts/install '$(BIN)' '$(PREFIX)'

dist: ## Archives for amd64 and arm64, in bin/dist
	scripts/dist

packages:
	scripts/need pkg-config g++ cyclonedds-dev libfastrtps-dev

browsers:
	scripts/chromium
	scripts/firefox

gazebo: ## Gazebo Harmonic from conda-forge, unless there is one
	scripts/gazebo

python: ## A Python with the package wend, NumPy and Gymnasium, in bin/python
	scripts/python

mosquitto: ## Debian's MQTT broker, with its service left off
	scripts/mosquitto

firmware: ## For BOARD=uno or mega, into bin/firmware
	scripts/firmware '$(BOARD)'

flash: firmware ## Onto the board on PORT
	scripts/need avrdude
	avrdude $(if $(filter mega,$(BOARD)),-p atmega2560 -c wiring,-p atmega328p -c arduino) -P '$(PORT)' -b 115200 -D \
		-U 'flash:w:bin/firmware/$(BOARD)/wend.ino.hex:i'

emulator:
	scripts/need pkg-config gcc libsimavr-dev libelf-dev
	scripts/firmware uno
	scripts/firmware mega

test: packages python mosquitto
	scripts/test

quick: ## The tests without whole missions or a network
	go test $$(go list ./... | grep -v -e /internal/app/run -e /test/web -e /cmd/ -e /bench -e /replay -e /examples/)

# The main jobs meet Firefox and DDS in one run, to save time. Either flag also works alone.
MAIN_JOBS := Cleaning|RoomsZonesAndSchedules|Driving|Delivering|StopHoldsForTwoBrowsersAndARestart

test-web: packages browsers ## The page in Chromium, and its main jobs in Firefox on DDS; ARGS='-shots DIR' keeps screenshots
	go test -tags web -count 1 -timeout 15m -run '^TestPage' ./test/web -args $(ARGS)
	go test -tags web -count 1 -run '^TestPage($(MAIN_JOBS))$$' ./test/web -args -firefox -dds $(ARGS)

test-firmware: emulator ## The firmware's images in simavr
	go test -tags firmware -count 1 ./internal/testkit/emulator

test-dist: dist ## The archives under qemu, and an installation from a clone
	scripts/test-dist

test-release: ## The released API, and what the release stored
	go test -tags release -count 1 -timeout 20m ./test/release

test-ros: packages gazebo ## Against the ROS 2 Jazzy that is sourced, with RViz, Nav2 and slam_toolbox
	scripts/need xvfb imagemagick xdotool
	scripts/test-ros $(TRANSPORT) $(ARGS)

accept-ros: packages ## Beside the real Nav2 and slam_toolbox; PART=Flat, or Barn, which needs DATA
	WEND_DATA='$(abspath $(DATA))' scripts/test-ros $(TRANSPORT),accept -timeout 3h -run '^TestAcceptROS$(PART)'

race: packages mosquitto ## The race detector, on all that runs in goroutines
	scripts/go-for dds,mqtt test -race -p 1 -timeout 30m ./ros/... ./nodes/... ./test/web ./internal/app/doctor ./nav/building

fuzz: ## Each parser, for TIME
	scripts/fuzz '$(TIME)'

# The AVR has no STL for cppcheck to suggest.
lint: packages $(LINT)
	[ -e bin/python/complete ] || scripts/python
	scripts/need libsimavr-dev libelf-dev cppcheck shellcheck flake8 $$(command -v npm >/dev/null || echo npm)
	$(LINT) run
	$(LINT) run --build-tags dds,gazebo,jazzy,web,firmware,release,python,mqtt
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability $$(git ls-files '*.c' '*.cpp' ':!firmware')
	cppcheck --quiet --error-exitcode=1 --enable=warning,style,performance,portability --platform=avr8 --language=c++ \
		--suppress=useStlAlgorithm -D__AVR_ATmega2560__ '-DISR(vector)=void vector()' $$(git ls-files 'firmware/*.cpp' 'firmware/*.ino')
	cd nodes/dashboard/web && npm ci --silent && npm run --silent check
	shellcheck .ci/run scripts/*
	flake8 --max-line-length 120 $$(git ls-files '*.py')
	bin/python/bin/mypy --strict --ignore-missing-imports --allow-subclassing-any --cache-dir /dev/null examples/explorer.py
	bin/python/bin/mypy --strict --cache-dir bin/mypy python/src examples/python

$(LINT):
	GOBIN=$(abspath $(@D)) go install github.com/golangci/golangci-lint/v2/cmd/golangci-lint@$(LINT_VERSION)

accept: packages gazebo emulator build ## docs/measurements.md lists the PARTs, and those that need DATA
	scripts/go-for $(TRANSPORT),accept,gazebo,firmware test -p 1 -count 1 -timeout 8h -v -run '^TestAccept($(PART))' ./test/live ./internal/app/run ./internal/testkit/emulator
	go test -tags accept -count 1 -timeout 3h -v -run '^Test($(PART))' ./test/accept -args -results '$(abspath $(RESULTS))' \
		-wend '$(abspath $(BIN))' -data '$(abspath $(DATA))' -scorer '$(abspath $(SCORER))' -first-seed $(or $(FIRST_SEED),0) -seeds $(or $(SEEDS),0)

$(RELEASED):
	source=$$(mktemp -d) && trap 'rm -rf "$$source"' EXIT && git archive $(RELEASE) | tar -x -C "$$source" && \
		cd "$$source" && $(GO) build -o '$(abspath $@)' ./cmd/wend

bench: packages python build $(RELEASED) ## Some need DATA
	go test -p 1 -run '^$$' -bench . -benchtime 3x ./internal/app/run ./nav/building ./nav/cover ./nav/mppi ./nodes/dispatcher
	scripts/chromium
	go test -tags web -run '^$$' -bench . -benchtime 1x ./test/web
	go test -tags python -run '^$$' -bench . -benchtime 1x ./test/python
	$(GO) test -run '^$$' -bench . -timeout 1h ./test/live -args -released '$(abspath $(RELEASED))'
	go test -tags accept -run '^$$' -bench . -benchtime 1x -timeout 4h ./test/accept -args -wend '$(abspath $(BIN))' -data '$(abspath $(DATA))' \
		-released '$(abspath $(RELEASED))'

profile: ## Where a mission's time goes
	go test -run '^$$' -bench Office -benchtime 1x -o bin/run.test -cpuprofile bin/cpu.prof ./internal/app/run
	go tool pprof -top -cum -nodecount 60 bin/cpu.prof

generate: ## The message types, the page's script, worlds/*.sdf, config/*.yaml, urdf/*.urdf and docs/nodes.md
	go generate ./...
	go test ./stack ./sim/sdf -update
