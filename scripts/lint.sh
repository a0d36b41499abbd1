#!/usr/bin/env bash
# Usage: lint.sh BUILD_FOLDER [STEP...]
# Runs the named steps, or all but `reformat` and $LINT_EXCEPT, and fails at the end if any did.
set -uo pipefail

build=$(realpath --canonicalize-missing "$1")
shift
cd "$(dirname "$0")/.." || exit

# Prints the project's files that match the patterns, each ended by a zero byte.
files() {
    git ls-files -z --cached --others --exclude-standard --deduplicate -- "$@"
}

c_files() {
    files '*.c' '*.h' '*.cc' '*.cpp' '*.hpp'
}

configure() {
    cmake -S . -B "$build/$1" --log-level=WARNING -DCMAKE_C_FLAGS=-Werror \
        -DSHOAL_EMBED_PTX=OFF "${@:2}"
}

# Unlike GCC's, Clang's warnings don't depend on the optimiser.
configure_clang() {
    configure clang -DCMAKE_C_COMPILER=clang -DCMAKE_C_FLAGS_RELEASE='-O0 -DNDEBUG' \
        -DSHOAL_PYTHON="$(command -v python3)"
}

run_step() {
    case $1 in
    reformat) c_files | xargs -0 clang-format -i && ruff format . ;;
    format) c_files | xargs -0 clang-format --dry-run --Werror && ruff format --check . ;;
    shell) files '*.sh' .ci/run | xargs -0 shellcheck ;;
    ruff) ruff check . ;;
    mypy) files '*.py' '*.pyi' ':!tests' | xargs -0 mypy ;;
    gcc) configure gcc -DCMAKE_C_COMPILER=gcc && cmake --build "$build/gcc" ;;
    clang) configure_clang && cmake --build "$build/clang" ;;
    tidy)
        # The cross build's commands reach the code that only AArch64 compiles.
        configure_clang &&
            configure aarch64 -DCMAKE_TOOLCHAIN_FILE="$PWD/cmake/aarch64.cmake" \
                -DSHOAL_BUILD_TESTS=OFF &&
            python3 scripts/tidy.py "$build/clang:." "$build/aarch64:src"
        ;;
    tidy-bench) bench/lint.sh ;;
    *) echo "No such step: $1" >&2 && false ;;
    esac
}

[ $# -gt 0 ] || set -- format shell ruff mypy gcc clang tidy tidy-bench
failed=()
for step; do
    [ "$step" != "${LINT_EXCEPT:-}" ] || continue
    echo "== lint: $step, after $SECONDS s"
    run_step "$step" || failed+=("$step")
done
if [ ${#failed[@]} -gt 0 ]; then
    echo "Failed: ${failed[*]}" >&2
    exit 1
fi
