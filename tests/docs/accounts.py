"""The blocks and commands of the manual that test_examples.py doesn't run, and why."""

# Blocks that another suite reads from their page, by the test that does.
ELSEWHERE = {
    "check/test_command.py::test_the_page_shows_real_output": (
        "check.1.cuda check.1.console check.2.console"
    ),
    "check/test_command.py::test_the_page_shows_the_example_which_finds_its_race": "check.1.c",
    "cli/test_sort_large.py::test_the_manual": "large-files.1.sh",
    "cuda_files/test_page.py::test_commands": "cuda-files.1.cuda cuda-files.1.console",
    "cuda_files/test_page.py::test_the_calls_from_c": "cuda-files.1.c",
    "cuda_libraries/test_curand.py::test_the_page": (
        "cuda-libraries.1.cuda cuda-libraries.1.console"
    ),
    "packaging/test_shipping.py::test_cmake_follows_included_files": "shipping.1.cmake",
    "packaging/test_shipping.py::test_sessions_print_what_the_page_says": (
        "shipping.1.cuda shipping.1.c shipping.1.console shipping.2.console shipping.3.console"
    ),
    "python/test_kernels.py::test_the_manual": "python.1.python python.2.python python.3.python",
    "run/test_config.py::test_the_page_shows_the_example": "config.1.json",
    "run/test_examples.py::test_commands_print_what_the_text_says": (
        "config.1.console kernels.1.console kernels.2.console"
    ),
    "run/test_examples.py::test_the_page_on_device_sorts_quotes_its_example": "device-sorts.1.c",
    "run/test_profile.py::test_the_page_shows_what_is_printed": "profile.1.console",
    "tune/test_pages.py::test_the_commands_work": "tune.1.sh",
    "tune/test_pages.py::test_the_format_is_the_samples": "tune.1.text",
    "tune/test_pages.py::test_the_host_program_is_quoted_and_runs": (
        "tune-from-c.1.c tune-from-c.2.c"
    ),
    "tune/test_pages.py::test_the_walkthrough_shows_what_is_printed": (
        "walkthrough.1.c walkthrough.1.diff walkthrough.1.console walkthrough.2.console "
        "walkthrough.3.console walkthrough.4.console walkthrough.5.console walkthrough.6.console"
    ),
}

# Commands that are left out of their `sh` block, by how they start.
LEFT_OUT = {
    "make ": "builds, installs, tests or measures; `make --dry-run` must accept it",
    "bench/run.sh ": "a benchmark, which installs its peers; its parser must accept the options",
    "cmake -S . -B build && ": "installs for the whole machine; these tests use such a build",
    "pip install ": "installs; `make test-pip` runs it in a clean environment",
    "icpx ": "needs DPC++, of several GB; `make test-sycl` builds and runs that example",
    "shoal tune sort ": "takes a minute; tests/tune/test_sorts.py runs it with a small budget",
}
