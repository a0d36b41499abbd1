/* Every planted fault is found at its line, and nothing else is.
 *
 * Usage: test_check_planted [COMPILER]
 * faults.cu says how the kernels' comments are read. */
#include <stdio.h>

#include "cpu_device/fixture.h"
#include "support/expect.h"

enum { N = 128, LINE_BYTES = 256, MOST_FINDINGS = 4, SKIPPED = 77 };

static const char *compiler;

typedef struct planted_case {
    char kernel[LINE_BYTES];
    char first_line[LINE_BYTES];
    char expected[MOST_FINDINGS][LINE_BYTES]; /* "LINE KIND NAME" */
    size_t count;
} planted_case;

static void read_sizes(const char *line, const char *option, uint32_t *sizes)
{
    char *at = strstr(line, option);
    at = at ? at + strlen(option) : NULL;
    for (char gap = ' '; at && *at == gap; gap = ',')
        *sizes++ = (uint32_t)strtoul(at + 1, &at, 10);
}

static shoal_launch_size size_of(const char *line)
{
    shoal_launch_size size = SHOAL_LAUNCH_SIZE_INIT;
    uint32_t items = 0;
    read_sizes(line, "--grid", size.grid);
    read_sizes(line, "--block", size.block);
    read_sizes(line, "--shared", &size.shared_bytes);
    read_sizes(line, "--items", &items);
    size.items = items;
    if (!size.grid[0] && !items) {
        size.grid[0] = 2;
        size.block[0] = N / 2;
    }
    return size;
}

static shoal_findings *check(const fixture *cpu, const planted_case *planted)
{
    int values[3][N] = {{0}};
    shoal_buffer *buffers[3];
    for (int i = 0; i < N; i++)
        values[0][i] = i;
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        assert_ok(shoal_buffer_create(cpu->device, sizeof values[i], SHOAL_MEMORY_DEVICE, values[i],
                                      &buffers[i]));
    const shoal_launch_size size = size_of(planted->first_line);
    const char *const outputs[] = {"out", NULL};
    const double limit = strstr(planted->first_line, "--time-limit") ? 0.02 : 0;
    shoal_findings *findings = NULL;
    assert_ok(shoal_check_launch(cpu->queue, cpu->program, planted->kernel, &size,
                                 SHOAL_ARGUMENTS(buffers[0], buffers[1], buffers[2], N),
                                 SHOAL_CHECK_OPTIONS(.time_limit = limit, .outputs = outputs),
                                 &findings));
    for (size_t i = 0; i < COUNT_OF(buffers); i++)
        shoal_buffer_release(buffers[i]);
    return findings;
}

static bool is_expected(const planted_case *planted, const shoal_finding *finding)
{
    char found[LINE_BYTES];
    (void)snprintf(found, sizeof found, "%u %s%s%s", finding->line,
                   shoal_finding_kind_name(finding->kind), finding->name ? " " : "",
                   finding->name ? finding->name : "");
    for (size_t i = 0; i < planted->count; i++)
        if (strcmp(found, planted->expected[i]) == 0)
            return true;
    return false;
}

static bool passes(const fixture *cpu, const planted_case *planted, const char *path,
                   bool is_faulty)
{
    shoal_findings *findings = check(cpu, planted);
    const size_t count = shoal_findings_count(findings);
    bool is_right =
        count == planted->count && (shoal_findings_fault_count(findings) > 0) == is_faulty;
    for (size_t i = 0; i < count; i++)
        is_right &= is_expected(planted, shoal_findings_at(findings, i)) &&
                    strcmp(shoal_findings_at(findings, i)->file, path) == 0;
    if (!is_right)
        print_error("%s should give %zu findings, and gave:\n", planted->kernel, planted->count);
    for (size_t i = 0; i < count && !is_right; i++)
        print_error("%s", shoal_findings_at(findings, i)->text);
    shoal_findings_release(findings);
    return is_right;
}

/* Returns the number of kernels. What a __device__ function expects is for the kernel after it. */
static size_t check_file(const char *path, bool is_faulty)
{
    fixture cpu = open_fixture(NULL);
    const char *const quick[] = {"-Og", NULL}; /* for the usual build, which is never launched */
    const shoal_status built = shoal_program_build_file(
        cpu.device, path, SHOAL_BUILD_OPTIONS(.compiler = compiler, .compiler_flags = quick),
        &cpu.program);
    assert_ok(built);
    FILE *file = fopen(path, "r");
    assert_non_null(file);
    planted_case planted = {0};
    size_t kernels = 0;
    size_t failures = 0;
    char line[LINE_BYTES];
    for (unsigned number = 1; fgets(line, sizeof line, file); number++) {
        if (sscanf(line, "__global__ void %100[a-z_]", planted.kernel) == 1)
            memcpy(planted.first_line, line, sizeof line);
        const char *finding = strstr(line, "// finds ");
        if (finding) {
            finding += strlen("// finds ");
            (void)snprintf(planted.expected[planted.count++], LINE_BYTES, "%u %.*s", number,
                           (int)strcspn(finding, ";\n"), finding);
        }
        if (*planted.kernel && (*line == '}' || (*line == '_' && strchr(line, '}')))) {
            failures += !passes(&cpu, &planted, path, is_faulty);
            kernels++;
            planted = (planted_case){0};
        }
    }
    (void)fclose(file);
    close_fixture(&cpu);
    assert_int_equal(failures, 0);
    return kernels;
}

static void planted_faults_are_found(void **state)
{
    (void)state;
    assert_true(check_file(HERE "/faults.cu", true) >= 60);
}

static void correct_kernels_have_no_fault(void **state)
{
    (void)state;
    assert_true(check_file(HERE "/correct.cu", false) >= 20);
}

static bool is_installed(void)
{
    fixture cpu = open_fixture(NULL);
    const shoal_status status = shoal_program_build(
        cpu.device, "", SHOAL_BUILD_OPTIONS(.compiler = compiler), &cpu.program);
    close_fixture(&cpu);
    return status != SHOAL_ERROR_UNAVAILABLE;
}

int main(int count, char **arguments)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(planted_faults_are_found),
        cmocka_unit_test(correct_kernels_have_no_fault),
    };
    compiler = count > 1 ? arguments[1] : NULL;
    if (compiler && !is_installed()) {
        printf("SKIPPED: %s is not installed\n", compiler);
        return SKIPPED;
    }
    return cmocka_run_group_tests(tests, NULL, NULL);
}
