# The Makefile's targets that test and lint; docs/building.md describes each.
FUZZ_SECONDS ?= 300

ARM64_CMOCKA := $(abspath $(BUILD))/arm64-cmocka
TEST_PACKAGES := libcmocka-dev libjansson-dev libsimde-dev g++ gdb git pkg-config pocl-opencl-icd ocl-icd-opencl-dev
MANUAL_PACKAGES := zsh fish mandoc procps
PYTHON_PACKAGES := python3-dev python3-venv
CROSS_PACKAGES := gcc-aarch64-linux-gnu libc6-dev-arm64-cross
TEST_OPTIONS := -DSHOAL_BUILD_TESTS=ON -DSHOAL_PYTHON=$(VENV)/bin/python
SANITIZER_OPTIONS := $(TEST_OPTIONS) -DCMAKE_BUILD_TYPE=Debug -DCMAKE_C_FLAGS_DEBUG='-O1 -g1'
CONFIGURE_TESTS := cmake -S . -B $(BUILD) $(TEST_OPTIONS)

.PHONY: test test-drivers test-pip test-abi abi-baseline test-sycl gpu-check gpu-check-build \
        test-sort-kernels test-check-slow test-stress test-sanitizers test-fuzz fuzz test-neon \
        lint format test-tools abi-tools fuzz-tools lint-tools

test: test-tools
	$(CONFIGURE_TESTS)
	scripts/build-and-test.sh $(BUILD) $(ARGS)

test-drivers: test-tools
	@$(NEED) oclgrind
	$(CONFIGURE_TESTS)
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
	$(CONFIGURE_TESTS)
	SHOAL_CACHE_DIR=$(abspath $(BUILD))/cache/shoal cmake --build $(BUILD) --target sort_kernel_tests

test-check-slow: export SHOAL_CACHE_DIR := $(abspath $(BUILD))/cache/shoal
test-check-slow: test-tools
	$(CONFIGURE_TESTS)
	cmake --build $(BUILD) --target shoal_cli test_device_sort_shapes
	SHOAL_CHECK=1 $(BUILD)/shoal selftest --device cpu
	SHOAL_CHECK=1 $(BUILD)/tests/device_sort/test_device_sort_shapes cpu $(ARGS)

test-stress: test-tools
	$(CONFIGURE_TESTS)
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
