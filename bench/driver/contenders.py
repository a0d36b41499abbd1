"""The contenders' names. Each starts with the name of its maker."""

SHOAL = "shoal"
SEPARATE = "shoal-separate"
ONE_THREAD = "shoal-one-thread"
FULL_SORT = "shoal-sort"
NUMPY_STABLE = "numpy-stable"
BARE_READ = "bare-read"
BARE_REWRITE = "bare-rewrite"
SORTS = ("vqsort", "numpy", NUMPY_STABLE, "ipp", "ips4o", "pdqsort", "std-sort")


def maker(contender: str) -> str:
    return contender.partition("-")[0]


def function_name(contender: str) -> str:
    """As in bench/contenders. shoal on one thread is shoal with another job."""
    return SHOAL if contender == ONE_THREAD else contender.replace("-", "_")


def is_shoal(contender: str) -> bool:
    return maker(contender) == SHOAL


def is_bare(contender: str) -> bool:
    """A bare pass shows what memory allows. It has no result, and is no rival."""
    return maker(contender) == "bare"


def index_size(contender: str, size_for_shoal: int) -> int:
    """A peer always writes the indices that suit it best."""
    if is_shoal(contender):
        return size_for_shoal
    return 8 if maker(contender) in ("numpy", "vqsort") else 4
