# The Makefile's targets that measure; docs/bench.md describes each.
OTHER_BENCHMARKS := $(addprefix bench-,devices kernels check python tables external mpi tune ship)

# Builds a CMake target, and leaves standard output to the report.
build_aside = cmake -S . -B $(BUILD) --log-level=WARNING >&2 && \
    cmake --build $(BUILD) --target $(1) >&2

.PHONY: bench bench-sorts $(OTHER_BENCHMARKS) chart

# Arguments are for the sorts' benchmark alone.
bench: bench-sorts $(if $(ARGS),,$(OTHER_BENCHMARKS))

bench-sorts:
	bench/run.sh $(ARGS)

bench-devices:
	bench/devices/run.sh $(BUILD) $(ARGS)

bench-kernels:
	bench/kernels/run.sh $(ARGS)

bench-check: build-tools
	@$(NEED) g++ oclgrind ocl-icd-opencl-dev >&2
	@scripts/make-venv.sh $(VENV) tests/requirements.txt >&2
	@$(call build_aside,shoal_cli)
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
	@$(call build_aside,bench_ship)
	@SHOAL_THREADS=1 $(BUILD)/bench/ship/bench_ship

bench-mpi: build-tools
	@$(NEED) $(MPI_PACKAGES)
	@$(call build_aside,bench_mpi)
	@scripts/mpirun-here.sh -n 2 $(BUILD)/bench_mpi $(ARGS)

chart:
	python3 bench/driver/chart.py $(or $(ARGS),docs/performance.md) docs/headline.svg
