/* Templates, structs and variables through the C interface, on the CPU. */
#include <shoal/shoal.h>

#include "support/expect.h"

static const char source[] =
    "struct Span { char mark; double scale; int bounds[2]; int *cells; };\n"
    "struct Box { char mark; float4 corner; };\n"
    "__constant__ int steps[] = {1, 10, 100};\n"
    "namespace tally { __device__ int total = 5, calls; }\n"
    "template <class T, int N> __global__ void fill(T *x) { *x = N + sizeof(T); }\n"
    "__global__ void spans(Span s, Box b, int last) {\n"
    "    s.cells[0] = s.mark * s.scale + s.bounds[1]; s.cells[1] = b.corner.w + last; }\n"
    "__global__ void add(int i) { atomicAdd(&tally::total, steps[i]); }\n"
    "__global__ void broken() { this is no C; }\n";

static shoal_device *device;
static shoal_queue *queue;
static shoal_program *program;
static shoal_buffer *cells;

#define ONE_THREAD SHOAL_LAUNCH_SIZE(.grid = {1}, .block = {1})
#define KERNELS(...) SHOAL_BUILD_OPTIONS(.kernels = (const char *[]){__VA_ARGS__, NULL})
#define CHOSEN KERNELS("fill<int, 3>", "fill<int, 2 * 4>", "spans", "add")

static int read_int(shoal_buffer *buffer, size_t index)
{
    int value = -1;
    expect_ok(shoal_buffer_read(queue, buffer, index * sizeof value, &value, sizeof value));
    expect_ok(shoal_queue_wait(queue));
    return value;
}

static void templates_are_launched_by_their_names(void **state)
{
    (void)state;
    assert_int_equal(shoal_program_kernel_count(program), 4);
    assert_int_equal(shoal_program_kernel_at(program, 0)->parameters[0]->type, SHOAL_I32);
    expect_ok(shoal_launch(queue, program, "fill<int,3>", ONE_THREAD, SHOAL_ARGUMENTS(cells)));
    assert_int_equal(read_int(cells, 0), 7);
    expect_ok(shoal_launch(queue, program, "fill<int, 2*4>", ONE_THREAD, SHOAL_ARGUMENTS(cells)));
    assert_int_equal(read_int(cells, 0), 12);
    expect_failure(shoal_launch(queue, program, "fill<int, 4>", ONE_THREAD, SHOAL_ARGUMENTS(cells)),
                   SHOAL_ERROR_ARGUMENT, "options.kernels");
}

static void wrong_names_are_refused(void **state)
{
    (void)state;
    static const char *const cases[][2] = {
        {"absent", "it has fill<class T, int N>, spans, add, broken"},
        {"", "no kernel named ''"},
        {"fill", "wrong number of template arguments"},
        {"fill<int, 1, 2>", "wrong number of template arguments"},
        {"add<int>", "wrong number of template arguments"},
        {"fill<int, 1", "no kernel named"},
        {"add); int x = (1", "no kernel's name"},
    };
    for (size_t i = 0; i < sizeof cases / sizeof *cases; i++) {
        shoal_program *none = NULL;
        expect_failure(shoal_program_build(device, source, KERNELS(cases[i][0]), &none),
                       SHOAL_ERROR_ARGUMENT, cases[i][1]);
    }
}

static void describing_compiles_nothing(void **state)
{
    (void)state;
    shoal_program *listed = NULL;
    shoal_buffer *buffer = NULL;
    expect_ok(shoal_program_build(device, source,
                                  SHOAL_BUILD_OPTIONS(.flags = SHOAL_BUILD_DESCRIBE), &listed));
    assert_int_equal(shoal_program_kernel_count(listed), 4);
    assert_string_equal(shoal_program_kernel_at(listed, 0)->name, "fill<class T, int N>");
    assert_string_equal(shoal_program_variable_at(listed, 2)->name, "tally::calls");
    assert_null(shoal_program_variable_at(listed, 3));
    expect_failure(shoal_launch(queue, listed, "add", ONE_THREAD, SHOAL_ARGUMENTS(0)),
                   SHOAL_ERROR_ARGUMENT, "has no code");
    expect_failure(shoal_program_variable(listed, "steps", &buffer), SHOAL_ERROR_ARGUMENT,
                   "has no code");
    shoal_program_release(listed);
}

typedef struct box {
    char mark;
    _Alignas(16) float corner[4];
} box;

static shoal_status launch_spans(shoal_argument span, shoal_argument given_box)
{
    return shoal_launch(queue, program, "spans", ONE_THREAD, SHOAL_ARGUMENTS(span, given_box, 30));
}

static void structs_go_as_bytes_or_members(void **state)
{
    (void)state;
    const box given = {1, {2, 3, 4, 5}};
    const shoal_argument bytes = shoal_bytes_argument(&given, sizeof given);
    const shoal_argument bounds[] = {shoal_signed_argument(6), shoal_signed_argument(7)};
    shoal_argument members[] = {shoal_signed_argument(-4), shoal_real_argument(2.5),
                                shoal_members_argument(bounds, 2), shoal_buffer_argument(cells)};
    const shoal_argument span = shoal_members_argument(members, 4);
    expect_ok(launch_spans(span, bytes));
    assert_int_equal(read_int(cells, 0), -3);
    assert_int_equal(read_int(cells, 1), 35);

    const shoal_parameter_info *described = shoal_program_kernel_at(program, 2)->parameters[1];
    assert_int_equal(described->size, sizeof given);
    assert_int_equal(described->members[1]->offset, offsetof(box, corner));

    expect_failure(launch_spans(bytes, bytes), SHOAL_ERROR_ARGUMENT, "holds a pointer");
    expect_failure(launch_spans(span, shoal_bytes_argument(&given, 20)), SHOAL_ERROR_ARGUMENT,
                   "(Box b): it has 32 bytes, but was given 20");
    expect_failure(launch_spans(span, shoal_bytes_argument(NULL, 32)), SHOAL_ERROR_ARGUMENT,
                   "NULL");
    expect_failure(launch_spans(shoal_members_argument(members, 3), bytes), SHOAL_ERROR_ARGUMENT,
                   "it has 4 members");
    expect_failure(launch_spans(span, bounds[0]), SHOAL_ERROR_ARGUMENT, "shoal_bytes_argument");
    members[0] = shoal_signed_argument(200);
    expect_failure(launch_spans(span, bytes), SHOAL_ERROR_ARGUMENT, "member mark: 200 is outside");
}

static void variables_are_one_for_each_program(void **state)
{
    (void)state;
    shoal_program *twin = NULL;
    shoal_buffer *total = NULL;
    shoal_buffer *twins_total = NULL;
    shoal_buffer *steps = NULL;
    expect_ok(shoal_program_build(device, source, CHOSEN, &twin));
    expect_ok(shoal_program_variable(program, "tally::total", &total));
    expect_ok(shoal_program_variable(twin, "tally::total", &twins_total));
    expect_ok(shoal_program_variable(program, "steps", &steps));
    assert_int_equal(shoal_buffer_size(steps), 3 * sizeof(int));

    const int thousand = 1000;
    expect_ok(shoal_launch(queue, program, "add", ONE_THREAD, SHOAL_ARGUMENTS(1)));
    expect_ok(shoal_buffer_write(queue, steps, 0, &thousand, sizeof thousand));
    expect_ok(shoal_launch(queue, program, "add", SHOAL_LAUNCH_SIZE(.grid = {2}, .block = {3}),
                           SHOAL_ARGUMENTS(0)));
    assert_int_equal(read_int(total, 0), 5 + 10 + 6 * 1000);
    shoal_program_release(twin);
    assert_int_equal(read_int(twins_total, 0), 5);
    shoal_buffer_release(twins_total);
    shoal_buffer_release(total);
    shoal_buffer_release(steps);
    expect_failure(shoal_program_variable(program, "total", &total), SHOAL_ERROR_ARGUMENT,
                   "it has steps, tally::total, tally::calls");
}

static int set_up(void **state)
{
    (void)state;
    expect_ok(shoal_device_open("cpu", &device));
    expect_ok(shoal_queue_create(device, &queue));
    expect_ok(shoal_buffer_create(device, 2 * sizeof(int), SHOAL_MEMORY_DEVICE, NULL, &cells));
    expect_ok(shoal_program_build(device, source, CHOSEN, &program));
    return 0;
}

static int tear_down(void **state)
{
    (void)state;
    shoal_buffer_release(cells);
    shoal_program_release(program);
    shoal_queue_release(queue);
    shoal_device_release(device);
    return 0;
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(templates_are_launched_by_their_names),
        cmocka_unit_test(wrong_names_are_refused),
        cmocka_unit_test(describing_compiles_nothing),
        cmocka_unit_test(structs_go_as_bytes_or_members),
        cmocka_unit_test(variables_are_one_for_each_program),
    };
    return cmocka_run_group_tests(tests, set_up, tear_down);
}
