/* shoal's own declarations of OpenCL, against the Khronos headers. */
#include "device/opencl/driver.h"
#include "support/testing.h"

#include <CL/opencl.h>

#define SAME_VALUE(name, value) assert_int_equal(name, value);

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAME_SIGNATURE(result, name, ...)                                                          \
    assert_true(__builtin_types_compatible_p(__typeof__(&name), result (*)(__VA_ARGS__)));
/* NOLINTEND(bugprone-macro-parentheses) */

static void declarations_are_those_of_khronos(void **state)
{
    (void)state;
    SHOAL_OPENCL_CONSTANTS(SAME_VALUE)
    SHOAL_OPENCL_FUNCTIONS(SAME_SIGNATURE)
    SHOAL_OPENCL_SVM_FUNCTIONS(SAME_SIGNATURE)
    SHOAL_OPENCL_USM_FUNCTIONS(SAME_SIGNATURE)
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(declarations_are_those_of_khronos)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
