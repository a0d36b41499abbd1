"""Holds NumPy to shoal's instruction set, which can only be done before NumPy is imported."""

import importlib
import os
import platform
import sys

from .native import BenchError, Library

AVX512 = "X86_V4 AVX512_ICL AVX512_SPR"
NUMPY_FEATURES_ABOVE = {
    ("x86_64", "scalar"): f"X86_V3 {AVX512}",
    ("x86_64", "avx2"): AVX512,
    ("aarch64", "scalar"): "SVE",
    ("aarch64", "neon"): "SVE",
}


def main() -> int:
    try:
        library = Library(os.environ["SHOAL_BENCH_LIBRARY"])
        os.environ.pop("NPY_ENABLE_CPU_FEATURES", None)
        os.environ["NPY_DISABLE_CPU_FEATURES"] = NUMPY_FEATURES_ABOVE.get(
            (platform.machine(), library.isa), ""
        )
        os.environ["OPENBLAS_NUM_THREADS"] = "1"  # its idle threads would spin beside the sorts
        importlib.import_module(".command", __package__).run(library)
    except BenchError as error:
        print(f"bench: {error}", file=sys.stderr)
        return error.exit_code
    except (OSError, MemoryError) as error:
        print(f"bench: {error}", file=sys.stderr)
        return BenchError.exit_code
    return 0


if __name__ == "__main__":
    sys.exit(main())
