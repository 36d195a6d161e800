#include "learn/ranking.h"

typedef struct {
    GroupHandler handler;
    int group, count;
} Grouping;

static void close_group(Stage *stage)
{
    Grouping *grouping = stage->context;
    if (grouping->count && !stage->error.status)
        grouping->handler.close(stage, grouping->count, grouping->handler.context);
    grouping->count = 0;
}

static void join_group(Stage *stage, Grouping *grouping)
{
    int group = field_int(record_fields(&stage->record, &stage->error), "group", 0, INT32_MAX);
    if (group != grouping->group)
        close_group(stage);
    grouping->group = group;
    if (grouping->count == MAX_CANDIDATES)
        error_input(&stage->error, "a group has more than %d neighbourhoods", MAX_CANDIDATES);
    if (!stage->error.status)
        grouping->handler.enter(stage, grouping->count++, grouping->handler.context);
}

void ranking_each_group(Stage *stage, GroupHandler handler)
{
    Grouping grouping = {.handler = handler};
    stage->context = &grouping;
    stage->before_next_problem = close_group;
    while (stage_next(stage)) {
        if (record_is(&stage->record, "neighbourhood")) {
            join_group(stage, &grouping);
            continue;
        }
        if (record_is(&stage->record, "round") || record_is(&stage->record, "plan"))
            close_group(stage);
        handler.other(stage, handler.context);
    }
    close_group(stage);
    stage->context = NULL;
    stage->before_next_problem = NULL;
}

typedef struct {
    Scoring scoring;
    Packer copies[MAX_CANDIDATES]; /* open until their ranks are known */
} Ranking;

static void hold(Stage *stage, int index, void *context)
{
    Ranking *ranking = context;
    Packer *copy = &ranking->copies[index];
    copy->bytes.size = 0;
    pack_begin_copy(copy, &stage->record, (const char *[]){"rank", ranking->scoring.replaces, NULL});
    ranking->scoring.enter(stage, index, copy, ranking->scoring.context);
}

static void release(Stage *stage, int count, void *context)
{
    Ranking *ranking = context;
    double scores[MAX_CANDIDATES];
    ranking->scoring.score(scores, count, ranking->scoring.context);
    for (int i = 0; i < count; i++) {
        int rank = 0;
        for (int other = 0; other < count; other++)
            rank += other < i ? scores[other] >= scores[i] : scores[other] > scores[i];
        Packer *copy = &ranking->copies[i];
        pack_int(copy, "rank", rank);
        pack_end(copy);
        pack_record(&stage->out, &(Record){.bytes = copy->bytes.data, .size = copy->bytes.size});
    }
}

static void pass(Stage *stage, void *context)
{
    const char *drops = ((Ranking *)context)->scoring.drops;
    if (!drops || !record_is(&stage->record, drops))
        stage_pass(stage);
}

void ranking_run(Stage *stage, Scoring scoring)
{
    Ranking ranking = {.scoring = scoring};
    ranking_each_group(stage, (GroupHandler){hold, release, pass, &ranking});
    for (int i = 0; i < MAX_CANDIDATES; i++)
        packer_free(&ranking.copies[i]);
}
