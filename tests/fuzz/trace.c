/* A file for --replay. */
#include <stdlib.h>

#include "pipeline/trace.h"

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Arena arena = {0};
    Replay replay = {0};
    replay_parse(&replay, arena_text(&arena, (const char *)data, size), size, &(Error){0});
    for (const TraceRow *row = replay.rows; row && row < replay.rows + replay.count; row++)
        if (!(row->progress >= 0 && row->progress <= 1) || row->problem < 0)
            abort();
    free(replay.rows);
    arena_free(&arena);
    return 0;
}
