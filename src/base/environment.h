/* The settings that come from environment variables. */
#ifndef SHOAL_BASE_ENVIRONMENT_H
#define SHOAL_BASE_ENVIRONMENT_H

#include <shoal/base.h>

#include "base/isa.h"

typedef struct shoal_environment {
    uint32_t threads;         /* 0 if not set; at most SHOAL_MAX_THREADS */
    shoal_isa_id isa_ceiling; /* the widest set if not set */
    bool checks;              /* SHOAL_CHECK */
    double check_seconds;     /* SHOAL_CHECK_TIME_LIMIT; 0 if not set */
} shoal_environment;

/* Read on the first call. A value that is empty or can't be understood counts as not set. */
const shoal_environment *shoal_get_environment(void);

/* Fails, with the reason, if one of them could not be understood. */
shoal_status shoal_check_variables(void);

#endif
