/* A machine with no OpenCL driver, or no loader. */
#include "support/expect.h"

static void the_message_says_what_to_install(void **state)
{
    (void)state;
    setenv("OCL_ICD_VENDORS", "no-such-driver.icd", 1);
    unsetenv("OCL_ICD_FILENAMES");
    shoal_device *device;
    expect_failure(shoal_device_open("opencl", &device), SHOAL_ERROR_UNAVAILABLE,
                   "pocl-opencl-icd");
    assert_null(device);
    expect_failure(shoal_backend_status(SHOAL_BACKEND_OPENCL), SHOAL_ERROR_UNAVAILABLE, "install");
}

int main(void)
{
    const struct CMUnitTest tests[] = {cmocka_unit_test(the_message_says_what_to_install)};
    return cmocka_run_group_tests(tests, NULL, NULL);
}
