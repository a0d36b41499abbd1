#!/usr/bin/env bash
# Usage: gpu-check.sh BUILD_FOLDER [--device SELECTOR] [--log-keys N] [--seconds N]
# Checks, tunes and times shoal on an NVIDIA GPU, and writes BUILD_FOLDER/gpu-check/report.md. It
# installs nothing. See docs/gpu-check.md.
set -uo pipefail

root=$(cd "$(dirname "$0")/.." && pwd)
mkdir -p "$1" && build=$(cd "$1" && pwd) || exit 3
shift

device=cuda
log_keys=28
seconds=480
while [ $# -gt 0 ]; do
    case $1:${2-} in
    --device:?*) device=$2 ;;
    --log-keys:[1-9] | --log-keys:[1-2][0-9]) log_keys=$2 ;;
    --seconds:[1-9][0-9] | --seconds:[1-9][0-9][0-9] | --seconds:[1-9][0-9][0-9][0-9]) seconds=$2 ;;
    *)
        echo "gpu-check: the options are --device SELECTOR, --log-keys 1..29, --seconds 10..9999" >&2
        exit 2
        ;;
    esac
    shift 2
done

readonly grace=3 # from asking a step to stop until killing it
readonly deadline=$((seconds - 2 * grace))
readonly folder=$build/gpu-check
readonly shoal=$build/shoal bench=$build/bench-devices/bench_cuda
rm -rf "$folder" && mkdir -p "$folder" || exit 3
# An empty cache, so that nothing compiled or tuned earlier has a part in the results.
export SHOAL_CACHE_DIR=$folder/cache
export PATH=${CUDA_HOME:+$CUDA_HOME/bin:}$PATH:/usr/local/cuda/bin

titles=()
outcomes=()
durations=()
verdict="Interrupted."
running=

write_report() {
    local i
    {
        printf '# shoal on %s\n\n**%s**\n\n' "$device" "$verdict"
        printf 'Run on %s, in %d s of the %d allowed.\n\n' "$(date -u '+%F %R UTC')" "$SECONDS" "$seconds"
        printf '| Step | Outcome | Seconds |\n|---|---|---|\n'
        for i in "${!titles[@]}"; do
            echo "| ${titles[i]} | ${outcomes[i]} | ${durations[i]} |"
        done
        for i in "${!titles[@]}"; do
            [ -s "$folder/$i.log" ] || continue
            printf '\n## %s\n\n~~~\n' "${titles[i]}"
            excerpt "$folder/$i.log"
            echo '~~~'
        done
    } >"$folder/report.md"
}

# Both ends of a long log: its first fault, and its summary.
excerpt() {
    awk -v ends=500 -v lines="$(wc -l <"$1")" -v file="$1" \
        'NR <= ends || NR > lines - ends { print; next }
         NR == ends + 1 { print "[the rest is in " file "]" }' "$1"
}

# Usage: record TITLE OUTCOME SECONDS
record() {
    titles+=("$1")
    outcomes+=("$2")
    durations+=("$3")
}

# Usage: skip TITLE REASON
skip() {
    printf '%-44s%s\n' "$1" "not run: $2"
    record "$1" "not run: $2" 0
}

# Usage: step TITLE SECONDS COMMAND...
step() {
    local title=$1 limit=$2 i=${#titles[@]} start=$SECONDS status
    shift 2
    limit=$((limit < deadline - SECONDS ? limit : deadline - SECONDS))
    if [ "$limit" -lt 1 ]; then
        skip "$title" "no time was left"
        return 1
    fi
    printf '%-44s' "$title (up to $limit s)"
    record "$title" interrupted 0
    # In the background, or the shell would put off a signal until the step has ended.
    timeout --kill-after=$grace "$limit" "$@" >"$folder/$i.log" 2>&1 &
    running=$!
    wait "$running"
    status=$?
    running=
    durations[i]=$((SECONDS - start))
    outcomes[i]="FAILED with exit code $status"
    [ "$status" -ne 0 ] || outcomes[i]=passed
    if [ "$status" -eq 124 ] || { [ "$status" -eq 137 ] && [ "${durations[i]}" -ge "$limit" ]; }; then
        outcomes[i]="OUT OF TIME"
    fi
    echo "${outcomes[i]}"
    write_report
    return "$status"
}

# Usage: take_share SHARE
# Sets `limit`. The shares add up to 100, and time that a step leaves goes to those after it.
shares_left=100
take_share() {
    limit=$(((deadline - SECONDS) * $1 / shares_left))
    shares_left=$((shares_left - $1))
}

# Usage: shared_step TITLE SHARE COMMAND...
shared_step() {
    take_share "$2"
    step "$1" "$limit" "${@:3}"
}

# Usage: sanitized_step TOOL SHARE [CASE...]
sanitized_step() {
    local title="Conformance under $1"
    take_share "$2"
    if [[ $device != cuda* ]]; then
        skip "$title" "$device is not a CUDA device"
    elif ! command -v compute-sanitizer >/dev/null; then
        skip "$title" "compute-sanitizer was not found"
    else
        # The suite runs in a child process, and provokes some of the driver's errors on purpose.
        step "$title" "$limit" compute-sanitizer --tool "$1" --target-processes all \
            --report-api-errors no --error-exitcode 1 "$shoal" selftest --device "$device" "${@:3}"
    fi
}

# shellcheck disable=SC2317 # run by the trap
finish() {
    [ -z "$running" ] || kill "$running" 2>/dev/null
    write_report
    printf '\n%s\nThe report is %s\n' "$verdict" "$folder/report.md"
}
trap finish EXIT
trap 'exit 130' INT TERM

describe_machine() {
    uname -srm
    git -C "$1" describe --always --dirty 2>/dev/null
    nvcc --version | tail -n 2
    nvidia-smi 2>/dev/null || echo "nvidia-smi finds no GPU, or is not installed"
    "$2" devices
}
export -f describe_machine

show_last_log() {
    tail -n 20 "$folder/$((${#titles[@]} - 1)).log"
}

if ! step "Build of shoal" $((deadline / 2)) "$root/bench/devices/build.sh" "$build"; then
    show_last_log
    verdict="Nothing was checked: shoal could not be built."
    exit 3
fi
if ! step "Build of CUB's benchmark" $(((deadline - SECONDS) / 3)) \
    "$root/bench/devices/build.sh" "$build" bench_cuda; then
    show_last_log
    rm -f "$bench"
fi

step Machine 15 bash -c 'describe_machine "$@"' - "$root" "$shoal"
if ! step "The device opens" 15 "$shoal" sort --device "$device" /dev/null; then
    show_last_log
    verdict="Nothing was checked: this machine has no usable device '$device'."
    [[ $device != cuda* ]] || verdict="Nothing was checked: no usable NVIDIA GPU was found."
    exit 3
fi

beside_cub=("$bench" --heading --device "$device" --log-keys "$log_keys")
shared_step Conformance 20 "$shoal" selftest --device "$device"
shared_step "Beside CUB, untuned" 15 "${beside_cub[@]}"
take_share 20
step Tuning "$limit" "$shoal" tune sort --device "$device" --budget $((limit * 2 / 3 + 1))
shared_step "Beside CUB, tuned" 13 "${beside_cub[@]}"
shared_step "Beside the CPU" 8 "$shoal" bench --device "cpu,$device" --algorithm all --repeats 1 \
    --sizes "2^$((log_keys < 23 ? log_keys : 23))"
sanitized_step memcheck 16
sanitized_step racecheck 8 sort

verdict="Every step passed."
for outcome in "${outcomes[@]}"; do
    [ "$outcome" = passed ] || verdict="Not every step passed."
done
[ "$verdict" = "Every step passed." ]
