#include "base/environment.h"
#include "base/status.h"
#include "trace/file.h"

shoal_status shoal_environment_status(void)
{
    RETURN_IF_FAILED(shoal_check_variables());
    return shoal_check_trace();
}
