/* How threads and blocks take turns. An argument names the compiler to use. */
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/resource.h>
#include <sys/wait.h>
#include <unistd.h>

#include "fixture.h"

enum { SKIPPED = 77 };

static fixture cpu;

static int build_kernels(void **state)
{
    (void)state;
    cpu = open_fixture(NULL);
    assert_ok(shoal_program_build_file(cpu.device, HERE "/fibers.cu", NULL, &cpu.program));
    assert_string_equal(shoal_program_warnings(cpu.program), "");
    return 0;
}

static int release_kernels(void **state)
{
    (void)state;
    close_fixture(&cpu);
    return 0;
}

static void run(const char *kernel, const shoal_launch_size *size)
{
    memset(cpu.words, 0, FIXTURE_WORDS * sizeof *cpu.words);
    run_kernel(&cpu, kernel, size);
}

static void every_thread_of_a_grid_runs_once(void **state)
{
    (void)state;
    for (uint32_t depth = 1; depth <= 41; depth += 10) {
        run("count_visits", SHOAL_LAUNCH_SIZE(.grid = {7, 3, depth}, .block = {3, 2, 2}));
        for (uint32_t i = 0; i < FIXTURE_WORDS; i++)
            assert_int_equal(cpu.words[i], i < 7 * 3 * depth * 12 ? i + 1 : 0);
    }
}

static void barriers_work_for_growing_and_shrinking_blocks(void **state)
{
    (void)state;
    const uint32_t blocks[][3] = {{1, 1, 1}, {5, 3, 2}, {1024, 1, 1}, {5, 3, 2}};
    for (size_t i = 0; i < COUNT_OF(blocks); i++) {
        const uint32_t *block = blocks[i];
        run("reverse",
            SHOAL_LAUNCH_SIZE(.grid = {4, 2, 2}, .block = {block[0], block[1], block[2]}));
        uint32_t threads = block[0] * block[1] * block[2];
        for (uint32_t place = 0; place < 16 * threads; place++)
            assert_int_equal(cpu.words[place],
                             (place / threads + 1) * threads - 1 - place % threads);
    }
}

static void barriers_do_not_wait_for_threads_that_returned(void **state)
{
    (void)state;
    run("leave_early", SHOAL_LAUNCH_SIZE(.grid = {200}, .block = {40}));
    for (uint32_t place = 0; place < 200 * 40; place++) {
        uint32_t expected = 0;
        for (uint32_t round = 0; round < (place % 40 + place / 40) % 8; round++)
            expected += 5 * (7 - round);
        assert_int_equal(cpu.words[place], expected);
    }
}

static void registers_and_stacks_survive_barriers(void **state)
{
    (void)state;
    run("keep_registers", SHOAL_LAUNCH_SIZE(.grid = {9}, .block = {17}));
    for (uint32_t place = 0; place < 9 * 17; place++)
        assert_int_equal(cpu.words[place], 400 * (3 * place + 3));
}

static void warps_go_at_their_own_pace(void **state)
{
    (void)state;
    run("uneven_warps", SHOAL_LAUNCH_SIZE(.grid = {100}, .block = {128}));
    const uint32_t sums[] = {32 * 32 + 496, 0 + 1, 96 * 32 + 496, 64 + 65};
    for (uint32_t place = 0; place < 100 * 128; place++)
        assert_int_equal(cpu.words[place], sums[place / 32 % 4]);
}

static void lanes_meet_by_their_masks(void **state)
{
    (void)state;
    run("divergent_lanes", SHOAL_LAUNCH_SIZE(.grid = {100}, .block = {64}));
    for (uint32_t place = 0; place < 100 * 64; place++) {
        uint32_t lane = place % 32;
        if (lane % 16 != 15)
            assert_int_equal(cpu.words[place], lane < 16 ? lane + 16 : 3 + lane - 15);
    }
}

static void lanes_that_never_come_do_not_hang_the_rest(void **state)
{
    (void)state;
    run("absent_lanes", SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {40}));
    for (uint32_t lane = 0; lane < 40; lane++)
        assert_int_equal(cpu.words[lane], lane < 5 ? 0x1F : 0);
}

static void atomics_tell_block_memory_from_global_memory(void **state)
{
    (void)state;
    run("count_everywhere", SHOAL_LAUNCH_SIZE(.grid = {2000}, .block = {4}, .shared_bytes = 4));
    assert_int_equal(cpu.words[0], 2000 * 4 * 200);
    assert_int_equal(cpu.words[1], 2 * 2000 * 4 * 200);
}

static void an_overflowing_stack_faults(void **state)
{
    (void)state;
    const shoal_launch_size *size = SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {4});
    cpu.words[0] = 100 * 1024;
    run_kernel(&cpu, "overflow", size);
    assert_int_equal(cpu.words[1], 1);
    if (INSTRUMENTED)
        skip(); /* sanitizers and emulators take the fault themselves */

    pid_t child = fork();
    if (child == 0) {
        (void)signal(SIGSEGV, SIG_DFL);
        (void)setrlimit(RLIMIT_CORE, &(struct rlimit){0, 0});
        cpu.words[0] = 200 * 1024;
        _exit(try_launch(&cpu, "overflow", size) || shoal_queue_wait(cpu.queue));
    }
    int status = 0;
    assert_int_equal(waitpid(child, &status, 0), child);
    assert_true(WIFSIGNALED(status) && WTERMSIG(status) == SIGSEGV);
}

int main(int argc, char **argv)
{
    setenv("SHOAL_THREADS", "3", 1);
    if (argc > 1 && setenv("SHOAL_COMPILER", argv[1], 1) == 0 &&
        shoal_backend_status(SHOAL_BACKEND_CPU) != SHOAL_OK) {
        printf("SKIPPED fibers with %s: it is not installed\n", argv[1]);
        return SKIPPED;
    }
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(every_thread_of_a_grid_runs_once),
        cmocka_unit_test(barriers_work_for_growing_and_shrinking_blocks),
        cmocka_unit_test(barriers_do_not_wait_for_threads_that_returned),
        cmocka_unit_test(registers_and_stacks_survive_barriers),
        cmocka_unit_test(warps_go_at_their_own_pace),
        cmocka_unit_test(lanes_meet_by_their_masks),
        cmocka_unit_test(lanes_that_never_come_do_not_hang_the_rest),
        cmocka_unit_test(atomics_tell_block_memory_from_global_memory),
        cmocka_unit_test(an_overflowing_stack_faults),
    };
    return cmocka_run_group_tests(tests, build_kernels, release_kernels);
}
