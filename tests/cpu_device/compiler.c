/* Finding and running the system compiler, and what is kept of its work. */
#include <ftw.h>
#include <limits.h>
#include <signal.h>
#include <stdio.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "fixture.h"

#define ONE_THREAD SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1})

static const char answer[] = "__global__ void answer(uint *out) { out[threadIdx.x] = 42; }";

/* Its name would upset a shell. Each test works in a folder of its own inside it. */
static char root[] = "/tmp/shoal cpu;'$x-XXXXXX";
static char folder[PATH_MAX];

static void enter_new_folder(void)
{
    (void)snprintf(folder, sizeof folder, "%s/XXXXXX", root);
    assert_non_null(mkdtemp(folder));
    assert_int_equal(chdir(folder), 0);
    char cache[PATH_MAX + sizeof "/cache"];
    (void)snprintf(cache, sizeof cache, "%s/cache", folder);
    setenv("SHOAL_CACHE_DIR", cache, 1);
}

static void write_file(const char *name, const char *text)
{
    FILE *file = fopen(name, "w");
    assert_non_null(file);
    assert_true(fputs(text, file) >= 0);
    assert_int_equal(fclose(file), 0);
}

/* Puts a compiler on an otherwise empty PATH. It counts its runs, does `first`, and then runs the
 * real one with `flags`. */
static void install_compiler(const char *name, const char *first, const char *flags)
{
    static char *real_path;
    if (!real_path) {
        const char *path = getenv("PATH");
        real_path = strdup(path ? path : "/usr/bin:/bin");
    }
    char *script = NULL;
    assert_true(asprintf(&script,
                         "#!/bin/sh\nprintf . >>runs\nPATH='%s'\n%s\nexec '%s' %s \"$@\"\n",
                         real_path, first, C_COMPILER, flags) > 0);
    write_file(name, script);
    free(script);
    assert_int_equal(chmod(name, S_IRWXU), 0);
    setenv("PATH", folder, 1);
    unsetenv("SHOAL_COMPILER");
}

static long compiler_runs(void)
{
    struct stat file;
    return stat("runs", &file) == 0 ? file.st_size : 0;
}

static void without_a_compiler_only_building_fails(void)
{
    enter_new_folder();
    install_compiler("cc", "", "");
    setenv("PATH", ".::/nowhere", 1); /* the working folder never counts */
    fixture cpu = open_fixture(NULL);
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_UNAVAILABLE);
    assert_said("install g++");
    assert_int_equal(shoal_backend_status(SHOAL_BACKEND_CPU), SHOAL_ERROR_UNAVAILABLE);
    assert_ok(shoal_buffer_fill(cpu.queue, cpu.buffer, 0, 1, 4));
    assert_ok(shoal_queue_wait(cpu.queue));
    assert_int_equal(cpu.words[0], 0x01010101);

    setenv("SHOAL_COMPILER", "./cc -O2", 1);
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_UNAVAILABLE);
    assert_said("SHOAL_COMPILER is './cc -O2'");
    setenv("SHOAL_COMPILER", "./cc", 1);
    assert_ok(try_build(&cpu, answer));
    close_fixture(&cpu);
}

static void a_c_compiler_is_enough_and_a_cxx_one_is_preferred(void)
{
    enter_new_folder();
    install_compiler("gcc", "", "");
    fixture cpu = open_fixture("__global__ void language(uint *out) {\n"
                               "    out[0] = sizeof 'a'; out[1] = sizeof sqrt(2.0f);\n"
                               "    out[2] = max(3, min(7u, 5)) + abs(-2) + pow(2.0f, 3); }");
    run_kernel(&cpu, NULL, ONE_THREAD);
    assert_memory_equal(cpu.words, ((uint32_t[]){sizeof(int), sizeof(float), 15}), 12);

    install_compiler("clang++", "echo \"$@\"; exit 1", "");
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_COMPILE);
    assert_said("-xc++");
    close_fixture(&cpu);
}

static void cxx_programs_may_overload_atomics(void)
{
    enter_new_folder();
    fixture cpu = open_fixture("#ifdef __cplusplus\n"
                               "__device__ float atomicMax(float *x, float y) { return 2 * y; }\n"
                               "#define TWICE(x) atomicMax((float *)NULL, x)\n"
                               "#else\n"
                               "#define TWICE(x) (2 * x)\n"
                               "#endif\n"
                               "__global__ void k(uint *out) { atomicMax(out, TWICE(21)); }");
    run_kernel(&cpu, NULL, ONE_THREAD);
    assert_int_equal(cpu.words[0], 42);
    close_fixture(&cpu);
}

static void each_variant_is_compiled_once(void)
{
    enter_new_folder();
    install_compiler("cc", "", "");
    for (int round = 0; round < 2; round++) {
        fixture cpu = open_fixture(answer);
        run_kernel(&cpu, NULL, ONE_THREAD);
        assert_int_equal(compiler_runs(), 1 + round);
        for (uint32_t blocks = 1; blocks <= 2; blocks++)
            run_kernel(&cpu, NULL, SHOAL_LAUNCH_SIZE(.grid = {blocks}, .block = {9}));
        assert_int_equal(compiler_runs(), 2);
        assert_int_equal(cpu.words[8], 42);
        close_fixture(&cpu);
    }
    install_compiler("cc", "# a new version", "");
    fixture cpu = open_fixture(answer);
    assert_int_equal(compiler_runs(), 3);
    close_fixture(&cpu);
}

static void build_for_scalar_code(void)
{
    setenv("SHOAL_ISA", "scalar", 1);
    fixture cpu = open_fixture(answer);
    close_fixture(&cpu);
}

static void the_instruction_set_is_part_of_the_key(void)
{
    enter_new_folder();
    install_compiler("cc", "", "");
    in_child(build_for_scalar_code);
    fixture cpu = open_fixture(answer);
    assert_int_equal(compiler_runs(), strncmp(shoal_isa(), "avx", 3) == 0 ? 2 : 1);
    close_fixture(&cpu);
}

static void contraction_is_off_unless_asked_for(void)
{
    enter_new_folder();
    const char *source = "__global__ void k(float *x) { x[2] = x[0] * x[0] - x[1]; }";
    fixture cpu = open_fixture(source);
    float *x = shoal_buffer_host(cpu.buffer);
    x[0] = 1 + 0x1p-12F;
    x[1] = 1 + 0x1p-11F;
    run_kernel(&cpu, NULL, ONE_THREAD);
    assert_true(x[2] == 0);
    shoal_program_release(cpu.program);
    assert_ok(shoal_program_build(
        cpu.device, source, SHOAL_BUILD_OPTIONS(.flags = SHOAL_BUILD_CONTRACT), &cpu.program));
    run_kernel(&cpu, NULL, ONE_THREAD);
    assert_true(x[2] == 0x1p-24F || strcmp(shoal_isa(), "scalar") == 0);
    close_fixture(&cpu);
}

static void messages_name_the_users_line(void)
{
    enter_new_folder();
    fixture cpu = open_fixture(NULL);
    const char *const wrong[] = {
        "__global__ void a(int *x) {}\n__global__ void b(int *x)\n{ x[0] = missing; }",
        "__global__ void k(short *x)\n{\n    atomicAdd(x, 1);\n}",
        "__device__ int absent(int);\n\n__global__ void k(int *x) { *x = absent(1); }",
    };
    for (size_t i = 0; i < COUNT_OF(wrong); i++) {
        assert_int_equal(try_build(&cpu, wrong[i]), SHOAL_ERROR_COMPILE);
        assert_said("user.cu:3");
    }
    for (int is_cached = 0; is_cached < 2; is_cached++) {
        assert_ok(try_build(&cpu, "__global__ void k(int *x)\n{ *x <<= 99; }"));
        assert_non_null(strstr(shoal_program_warnings(cpu.program), "user.cu:2"));
    }
    close_fixture(&cpu);
}

static void a_broken_compiler_is_named(void)
{
    enter_new_folder();
    fixture cpu = open_fixture(NULL);
    install_compiler("cc", "exit 0", "");
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_DEVICE);
    assert_said("/cc failed without a message");
    install_compiler("cc", "kill -KILL $$", "");
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_DEVICE);
    assert_said("killed by signal 9");
    install_compiler("cc", "for a; do [ \"$o\" = -o ] && echo x >\"$a\"; o=$a; done; exit", "");
    assert_int_equal(try_build(&cpu, answer), SHOAL_ERROR_DEVICE);
    assert_said("can't load");
    install_compiler("cc", "for a; do case $a in -ftrack*) echo \"no $a\"; exit 1; esac; done", "");
    assert_ok(try_build(&cpu, answer)); /* it only seemed to be GCC */
    close_fixture(&cpu);
}

static void an_awkward_caller_can_build(void)
{
    enter_new_folder();
    setenv("SHOAL_CACHE_DIR", "/dev/null/cache", 1);
    (void)signal(SIGCHLD, SIG_IGN);
    (void)close(STDIN_FILENO);
    fixture cpu = open_fixture(answer);
    run_kernel(&cpu, NULL, ONE_THREAD);
    assert_int_equal(cpu.words[0], 42);
    assert_int_equal(try_build(&cpu, "__global__ void k(int *x) { y; }"), SHOAL_ERROR_COMPILE);
    close_fixture(&cpu);
}

static void block_memory_is_limited_for_each_kernel(void)
{
    enter_new_folder();
    fixture cpu =
        open_fixture("#define KERNEL(name, bytes) __global__ void name(uint *out) { __shared__ "
                     "char b[bytes]; \\\n"
                     "    b[out[1]] = 5; out[0] += b[out[2]]; }\n"
                     "KERNEL(most, 256 << 10) KERNEL(half, 128 << 10) KERNEL(huge, 1 << 30)");
    run_kernel(&cpu, "most", ONE_THREAD);
    run_kernel(&cpu, "half", ONE_THREAD);
    assert_int_equal(cpu.words[0], 10);
    assert_int_equal(try_launch(&cpu, "huge", ONE_THREAD), SHOAL_ERROR_ARGUMENT);
    assert_said("1048576 KiB in __shared__ arrays");
    assert_int_equal(
        try_launch(&cpu, "half",
                   SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1}, .shared_bytes = 129 << 10)),
        SHOAL_ERROR_ARGUMENT);
    close_fixture(&cpu);
}

static void hooks_can_be_replaced(void)
{
    enter_new_folder();
    write_file("hooks.h", "static unsigned lines;\n"
                          "#define SEE() (lines |= 1U << __LINE__)\n"
                          "#define SHOAL_BARRIER_HOOK() (SEE(), shoal_meet_block())\n"
                          "#define SHOAL_WARP_HOOK(m, bits) (SEE(), shoal_meet_warp(m, bits))\n"
                          "#define SHOAL_ATOMIC_HOOK(address, operation) (SEE(), operation)\n"
                          "#define SHOAL_FENCE_HOOK(is_for_device) SEE()\n");
    install_compiler("cc", "", "-include hooks.h");
    fixture cpu = open_fixture("__global__ void k(uint *out) {\n"
                               "    __syncthreads();\n"
                               "    atomicAdd(out, 1);\n"
                               "    __threadfence();\n"
                               "    __syncwarp();\n"
                               "    out[1] = lines; }");
    run_kernel(&cpu, NULL, SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {4}));
    assert_int_equal(cpu.words[0], 4);
    assert_int_equal(cpu.words[1], 0x3C);
    close_fixture(&cpu);
}

static int remove_entry(const char *path, const struct stat *file, int kind, struct FTW *walk)
{
    (void)file;
    (void)kind;
    (void)walk;
    return remove(path);
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        CHILD_TEST(without_a_compiler_only_building_fails),
        CHILD_TEST(a_c_compiler_is_enough_and_a_cxx_one_is_preferred),
        CHILD_TEST(cxx_programs_may_overload_atomics),
        CHILD_TEST(each_variant_is_compiled_once),
        CHILD_TEST(the_instruction_set_is_part_of_the_key),
        CHILD_TEST(contraction_is_off_unless_asked_for),
        CHILD_TEST(messages_name_the_users_line),
        CHILD_TEST(a_broken_compiler_is_named),
        CHILD_TEST(an_awkward_caller_can_build),
        CHILD_TEST(block_memory_is_limited_for_each_kernel),
        CHILD_TEST(hooks_can_be_replaced),
    };
    if (!mkdtemp(root))
        return EXIT_FAILURE;
    int failures = cmocka_run_group_tests(tests, NULL, NULL);
    return nftw(root, remove_entry, 8, FTW_DEPTH | FTW_PHYS) == 0 ? failures : EXIT_FAILURE;
}
