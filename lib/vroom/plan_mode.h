/* VROOM's plan mode, -c: the vehicles' steps are driven as they are given, and every rule is soft. */
#pragma once

#include "read/vroom_request.h"
#include "vroom/answer.h"

/* Fills the answer's report and violations. The request's problem is finished, and has its matrices. Failures
 * are bad input. */
bool plan_mode_report(const VroomRequest *request, Answer *answer, Error *error);
