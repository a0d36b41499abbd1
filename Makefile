# Short names for CMake commands; docs/building.md describes each.
BUILD ?= build
PREFIX ?= /usr/local
FUZZ_SECONDS ?= 300
JOBS ?= $(shell nproc)

VENV := $(abspath $(BUILD))/venv
ARM64_CMOCKA := $(abspath $(BUILD))/arm64-cmocka
NEED := scripts/install-packages.sh
TEST_PACKAGES := libcmocka-dev libjansson-dev libsimde-dev g++ gdb git pkg-config pocl-opencl-icd ocl-icd-opencl-dev
MANUAL_PACKAGES := zsh fish mandoc procps
PYTHON_PACKAGES := python3-dev python3-venv
DEB_PACKAGES := dpkg-dev file
MPI_PACKAGES := libopenmpi-dev openmpi-bin
CROSS_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross
TEST_OPTIONS := -DSHOAL_BUILD_TESTS=ON -DSHOAL_PYTHON=$(VENV)/bin/python
SANITIZER_OPTIONS := $(TEST_OPTIONS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 -g1'

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo install deb bench test test-drivers test-sanitizers test-fuzz test-neon fuzz lint \
        bench-sorts bench-kernels bench-check bench-tables bench-external bench-mpi format clean \
        bench-devices bench-tune test-sort-kernels test-check-slow test-sycl gpu-check gpu-check-build \
        bench-ship bench-python test-pip chart build-tools deb-tools test-tools fuzz-tools lint-tools
.PHONY: test-abi abi-baseline abi-tools test-stress

all: build-tools
	@$(CC) -include jansson.h -E -x c /dev/null >/dev/null 2>&1 || $(NEED) libjansson-dev || \
	    echo "Going on without Jansson, which only --config needs" >&2
	cmake -S . -B $(BUILD)
	cmake --build $(BUILD) --target shoal_cli shoal_shared shoal_mpi

demo: all
	$(BUILD)/shoal bench --device all

install: all
	cmake --install $(BUILD) --prefix $(PREFIX)
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" -eq 0 ]; then ldconfig; fi

deb: deb-tools all
	cd $(BUILD) && cpack $(ARGS)

# Arguments are for the sorts' benchmark alone.
bench: bench-sorts $(if $(ARGS),,bench-devices bench-kernels bench-check bench-python bench-tables bench-external bench-mpi bench-tune bench-ship)

bench-sorts:
	bench/run.sh $(ARGS)

bench-devices:
	bench/devices/run.sh $(BUILD) $(ARGS)

bench-kernels:
	bench/kernels/run.sh $(ARGS)

bench-check: build-tools
	@$(NEED) g++ oclgrind ocl-icd-opencl-dev >&2
	@scripts/make-venv.sh $(VENV) tests/requirements.txt >&2
	@cmake -S . -B $(BUILD) --log-level=WARNING >&2
	@cmake --build $(BUILD) --target shoal_cli >&2
	@$(VENV)/bin/python bench/check/compare.py $(BUILD)/shoal $(ARGS)

bench-python:
	bench/python.sh $(ARGS)

bench-tables:
	bench/tables.sh tables.py $(ARGS)

bench-external:
	bench/tables.sh external.py $(ARGS)

bench-tune:
	@bench/tune/run.sh $(BUILD) $(ARGS)

bench-ship: build-tools
	@cmake -S . -B $(BUILD) --log-level=WARNING >&2
	@cmake --build $(BUILD) --target bench_ship >&2
	@SHOAL_THREADS=1 $(BUILD)/bench/ship/bench_ship

bench-mpi: build-tools
	@$(NEED) $(MPI_PACKAGES)
	@cmake -S . -B $(BUILD) --log-level=WARNING >&2
	@cmake --build $(BUILD) --target bench_mpi >&2
	@scripts/mpirun-here.sh -n 2 $(BUILD)/bench_mpi $(ARGS)

chart:
	python3 bench/driver/chart.py $(or $(ARGS),docs/performance.md) docs/headline.svg

test: test-tools
	cmake -S . -B $(BUILD) $(TEST_OPTIONS)
	scripts/build-and-test.sh $(BUILD) $(ARGS)

test-drivers: test-tools
	@$(NEED) oclgrind
	cmake -S . -B $(BUILD) $(TEST_OPTIONS)
	scripts/test-drivers.sh $(BUILD)

test-pip: test-tools
	@$(NEED) ccache
	$(VENV)/bin/python -B -m pytest tests/pip

test-abi: abi-tools
	scripts/abi.py check

abi-baseline: abi-tools
	scripts/abi.py record

test-sycl: build-tools
	@$(NEED) g++
	cmake -S . -B $(BUILD)
	scripts/test-sycl.sh $(BUILD)

# These two install nothing: a machine with a GPU may have no network.
gpu-check:
	@scripts/gpu-check.sh $(BUILD) $(ARGS)

gpu-check-build:
	@bench/devices/build.sh $(BUILD) bench_cuda || \
	    { [ $$? -eq 4 ] && echo "SKIPPED the build of gpu-check: there is no CUDA toolkit"; }

test-sort-kernels: test-tools
	cmake -S . -B $(BUILD) $(TEST_OPTIONS)
	SHOAL_CACHE_DIR=$(abspath $(BUILD))/cache/shoal cmake --build $(BUILD) --target sort_kernel_tests

test-check-slow: export SHOAL_CACHE_DIR := $(abspath $(BUILD))/cache/shoal
test-check-slow: test-tools
	cmake -S . -B $(BUILD) $(TEST_OPTIONS)
	cmake --build $(BUILD) --target shoal_cli test_device_sort_shapes
	SHOAL_CHECK=1 $(BUILD)/shoal selftest --device cpu
	SHOAL_CHECK=1 $(BUILD)/tests/device_sort/test_device_sort_shapes cpu $(ARGS)

test-stress: test-tools
	cmake -S . -B $(BUILD) $(TEST_OPTIONS)
	SHOAL_TEST_SLOW=1 ONLY_TARGET=stress_tests scripts/build-and-test.sh $(BUILD) -R '^stress' $(ARGS)

test-sanitizers: test-tools
	cmake -S . -B $(BUILD)/asan $(SANITIZER_OPTIONS) -DSHOAL_SANITIZE=address,undefined
	scripts/build-and-test.sh $(BUILD)/asan $(ARGS)
	cmake -S . -B $(BUILD)/tsan $(SANITIZER_OPTIONS) -DSHOAL_SANITIZE=thread
	scripts/build-and-test.sh $(BUILD)/tsan --label-regex 'library|pool|cpu_device|runtime' $(ARGS)

# Starting from the seeds alone makes the short run the same each time.
test-fuzz: FUZZ_LIMIT := -runs=10000;-seed=1;-reload=0
test-fuzz: FUZZ_CORPUS := short-corpus
fuzz: FUZZ_LIMIT := -max_total_time=$(FUZZ_SECONDS)
fuzz: FUZZ_CORPUS := corpus
test-fuzz fuzz: fuzz-tools
	rm -rf $(BUILD)/fuzz/tests/fuzz/short-corpus
	cmake -S . -B $(BUILD)/fuzz $(SANITIZER_OPTIONS) -DCMAKE_C_COMPILER=clang \
	    -DSHOAL_FUZZ='$(FUZZ_LIMIT)' -DSHOAL_FUZZ_CORPUS=$(FUZZ_CORPUS)
	ONLY_TARGET=fuzzers scripts/build-and-test.sh $(BUILD)/fuzz --label-regex fuzz \
	    --timeout $$(($(FUZZ_SECONDS) + 900)) $(ARGS)

test-neon: build-tools
	@$(NEED) $(CROSS_PACKAGES) qemu-user xz-utils
	[ -f $(ARM64_CMOCKA)/include/cmocka.h ] || scripts/build-arm64-cmocka.sh $(ARM64_CMOCKA)
	cmake -S . -B $(BUILD)/neon -DCMAKE_TOOLCHAIN_FILE=$(CURDIR)/cmake/aarch64.cmake \
	    -DCMAKE_PREFIX_PATH=$(ARM64_CMOCKA) -DCMAKE_C_FLAGS=-Werror
	scripts/build-and-test.sh $(BUILD)/neon --label-regex 'library|pool|cpu_device|ship' $(ARGS)

lint: lint-tools
	PATH="$(VENV)/bin:$$PATH" scripts/lint.sh $(BUILD)/lint $(ARGS)

format: lint-tools
	PATH="$(VENV)/bin:$$PATH" scripts/lint.sh $(BUILD)/lint reformat

clean:
	rm -rf $(BUILD)

# A target asks for all its packages at once, since a user may have to take each list to root.
MISSING_TOOLS = $(shell command -v cmake >/dev/null || echo cmake; \
    $(CC) -include stdio.h -E -x c /dev/null >/dev/null 2>&1 || echo gcc libc6-dev)

build-tools:
	@$(if $(MISSING_TOOLS),$(NEED) $(MISSING_TOOLS) libjansson-dev,:)

deb-tools:
	@$(NEED) $(MISSING_TOOLS) libjansson-dev $(DEB_PACKAGES)

test-tools:
	@$(NEED) $(MISSING_TOOLS) $(TEST_PACKAGES) $(PYTHON_PACKAGES) $(MANUAL_PACKAGES) $(DEB_PACKAGES) $(MPI_PACKAGES)
	@scripts/make-venv.sh $(VENV) tests/requirements.txt

abi-tools:
	@$(NEED) abigail-tools gcc libc6-dev python3

fuzz-tools: test-tools
	@$(NEED) clang
	@find "$$(clang -print-resource-dir)/" -name 'libclang_rt.fuzzer*' | grep -q . || \
	    $(NEED) "libclang-rt-$$(clang -dumpversion | cut -d. -f1)-dev"

lint-tools: test-tools
	@$(NEED) $(CROSS_PACKAGES) clang clang-format clang-tidy libck-dev shellcheck
	@scripts/make-venv.sh $(VENV) scripts/lint-requirements.txt
