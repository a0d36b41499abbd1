#include "base/environment.h"
#include "base/status.h"
#include "trace/file.h"

shoal_status shoal_check_environment(void)
{
    RETURN_IF_FAILED(shoal_check_variables());
    return shoal_check_trace();
}
