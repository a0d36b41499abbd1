/* shoal's own declarations of the driver and NVRTC, against the toolkit's headers. */
#include <string.h>

#include "device/cuda/driver.h"
#include "device/cuda/nvrtc.h"
#include "support/testing.h"

#include <cuda.h>
#include <nvrtc.h>

#define TEXT_OF(name) #name
#define EXPANDED_TEXT_OF(name) TEXT_OF(name)

#define SAME_VALUE(name, value) assert_int_equal(name, value);

static void constants_have_the_toolkits_values(void **state)
{
    (void)state;
    SHOAL_CUDA_CONSTANTS(SAME_VALUE)
    SHOAL_NVRTC_CONSTANTS(SAME_VALUE)
    assert_ptr_equal(SHOAL_CU_STREAM_PER_THREAD, CU_STREAM_PER_THREAD);
}

/* NOLINTBEGIN(bugprone-macro-parentheses) */
#define SAME_TYPE(result, name, ...)                                                               \
    if (!__builtin_types_compatible_p(__typeof__(name), result(__VA_ARGS__)))                      \
        fail_msg("%s has another type", #name);
/* NOLINTEND(bugprone-macro-parentheses) */
#define SAME_DRIVER_TYPE(...) SAME_TYPE(cu_result, __VA_ARGS__)

static void functions_have_the_toolkits_types(void **state)
{
    (void)state;
    SHOAL_CUDA_FUNCTIONS(SAME_DRIVER_TYPE)
    SHOAL_NVRTC_FUNCTIONS(SAME_TYPE)
}

/* The header maps a name to a later symbol when its meaning changes, often with the same type. The
 * first cuEventElapsedTime differs only in also reporting earlier failures, and all drivers have
 * it. */
#define SAME_SYMBOL(name, ...)                                                                     \
    if (strcmp(#name, "cuEventElapsedTime") != 0)                                                  \
        assert_string_equal(#name, EXPANDED_TEXT_OF(name));

static void symbols_are_those_that_the_toolkit_links(void **state)
{
    (void)state;
    SHOAL_CUDA_FUNCTIONS(SAME_SYMBOL)
}

int main(void)
{
    const struct CMUnitTest tests[] = {
        cmocka_unit_test(constants_have_the_toolkits_values),
        cmocka_unit_test(functions_have_the_toolkits_types),
        cmocka_unit_test(symbols_are_those_that_the_toolkit_links),
    };
    return cmocka_run_group_tests(tests, NULL, NULL);
}
