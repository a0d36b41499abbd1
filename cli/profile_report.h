/* What shoal profile prints. */
#ifndef SHOAL_CLI_PROFILE_REPORT_H
#define SHOAL_CLI_PROFILE_REPORT_H

#include "profile_measure.h"

void print_profile(const measurements *found);

/* Leaves the object open. */
void print_profile_json(const measurements *found);

#endif
