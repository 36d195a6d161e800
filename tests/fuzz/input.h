/* What the targets for users' files share. */
#pragma once

#include <stdlib.h>
#include <string.h>

#include "read/import.h"

/* Takes the bytes up to the next form feed as one file. */
static inline Input next_input(const uint8_t **data, size_t *size)
{
    const uint8_t *feed = *size ? memchr(*data, '\f', *size) : NULL;
    size_t length = feed ? (size_t)(feed - *data) : *size;
    char *bytes = NEW(char, length + 1);
    COPY(bytes, *data, length);
    *data += length + (feed != NULL);
    *size -= length + (feed != NULL);
    return (Input){.path = "input", .bytes = bytes, .size = length, .block = bytes};
}

/* A reader refuses with a reason, or gives a problem that the model accepts and can price. Frees it. */
static inline void check_problem(bool read, Problem *problem, Error *error)
{
    if (read == (error->status != STATUS_OK) || error->status == STATUS_FAULT)
        abort();
    bool small = problem->vehicle_count < 1000; /* a count of a million is slow, and tells no more */
    if (read && small && !problem_finish(problem, error))
        abort();
    if (read && small && problem->vehicle_count && problem->stop_count) {
        Pricer *pricer = pricer_new(problem);
        route_evaluate(pricer, problem->vehicle_count - 1, (int[]){problem->stop_count - 1}, 1);
        pricer_free(pricer);
    }
    problem_free(problem);
}
