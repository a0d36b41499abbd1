/* Each driver's way of reporting, brought to one form. */
#include "device/opencl/handles.h"
#include "support/expect.h"

static void expect_log(const char *log, bool only_warnings, const char *expected)
{
    static const char *const parts[] = {"a\nb\n", "\n#line 7 \"k.cu\"\nc\nd\n", NULL};
    char *tidied = shoal_opencl_tidy_log(log, parts, only_warnings);
    assert_string_equal(tidied, expected);
    free(tidied);
}

static void logs_name_the_users_files_and_names(void **state)
{
    (void)state;
    expect_log("error: k.cu:3:5 <Spelling=shoal/prelude:9:1>: no 'sum_shoal_gl': really\n"
               "Device cpu failed to build the program\n",
               false, "k.cu:3:5: error: no 'sum': really");
    expect_log("Compilation started\nk.cu:3:5: error: 'half_shoal_' is odd\n  half_shoal_\n  ^\n",
               false, "k.cu:3:5: error: 'half' is odd");
    expect_log("input.cl:6:2: error: wrong\n", false, "k.cu:8:2: error: wrong");
    expect_log("error: linking: no symbol\n", false, "error: linking: no symbol");
    expect_log("Something else\nwent wrong\n", false, "Something else\nwent wrong");
    expect_log("Linking done\nwarning: k.cu:1:2: hm\nDone.\n", true, "k.cu:1:2: warning: hm\n");
    expect_log("", true, "");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(logs_name_the_users_files_and_names)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
