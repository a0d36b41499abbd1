# Short names for CMake commands; docs/building.md describes each.
BUILD ?= build
PREFIX ?= /usr/local
JOBS ?= $(shell nproc)

VENV := $(abspath $(BUILD))/venv
NEED := scripts/install-packages.sh
DEB_PACKAGES := dpkg-dev file
MPI_PACKAGES := libopenmpi-dev openmpi-bin

export CMAKE_BUILD_PARALLEL_LEVEL := $(JOBS)
MAKEFLAGS += --no-print-directory
.NOTPARALLEL:
.PHONY: all demo install deb clean build-tools deb-tools

all: build-tools
	@$(CC) -include jansson.h -E -x c /dev/null >/dev/null 2>&1 || $(NEED) libjansson-dev || \
	    echo "Going on without Jansson, which only --config needs" >&2
	cmake -S . -B $(BUILD)
	cmake --build $(BUILD) --target shoal_cli shoal_shared shoal_mpi

demo: all
	$(BUILD)/shoal bench --device all

# Under sudo this leaves root's files in the build folder, so they go back to the checkout's owner.
install: all
	cmake --install $(BUILD) --prefix $(PREFIX)
	@if [ "$$(id -u)" -eq 0 ]; then chown -R --from=0 --reference=. $(BUILD) 2>/dev/null || :; fi
	@if [ -z "$(DESTDIR)" ] && [ "$$(id -u)" -eq 0 ]; then ldconfig; fi

deb: deb-tools all
	cd $(BUILD) && cpack $(ARGS)

clean:
	rm -rf $(BUILD)

# A target asks for all its packages at once, since a user may have to take each list to root.
MISSING_TOOLS = $(shell command -v cmake >/dev/null || echo cmake; \
    $(CC) -include stdio.h -E -x c /dev/null >/dev/null 2>&1 || echo gcc libc6-dev)

build-tools:
	@$(if $(MISSING_TOOLS),$(NEED) $(MISSING_TOOLS) libjansson-dev,:)

deb-tools:
	@$(NEED) $(MISSING_TOOLS) libjansson-dev $(DEB_PACKAGES)

include tests/targets.mk bench/targets.mk
