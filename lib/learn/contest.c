#include "learn/contest.h"

typedef struct {
    Groups groups;
    int group, count;
} Gathering;

static void close_group(Stage *stage)
{
    Gathering *gathering = stage->context;
    if (gathering->count && !stage->error.status)
        gathering->groups.close(stage, gathering->count, gathering->groups.context);
    gathering->count = 0;
}

static void join_group(Stage *stage, Gathering *gathering)
{
    int group = field_int(record_fields(&stage->record, &stage->error), "group", 0, INT32_MAX);
    if (group != gathering->group)
        close_group(stage);
    gathering->group = group;
    if (gathering->count == MAX_RIVALS)
        error_input(&stage->error, "a group has more than %d neighbourhoods", MAX_RIVALS);
    if (!stage->error.status)
        gathering->groups.enter(stage, gathering->count++, gathering->groups.context);
}

void contest_each_group(Stage *stage, Groups groups)
{
    Gathering gathering = {.groups = groups};
    stage->context = &gathering;
    stage->before_next_problem = close_group;
    while (stage_next(stage)) {
        if (record_is(&stage->record, "neighbourhood")) {
            join_group(stage, &gathering);
            continue;
        }
        if (record_is(&stage->record, "round") || record_is(&stage->record, "plan"))
            close_group(stage);
        groups.other(stage, groups.context);
    }
    close_group(stage);
    stage->context = NULL;
    stage->before_next_problem = NULL;
}

typedef struct {
    Judge judge;
    Packer copies[MAX_RIVALS]; /* open until their ranks are known */
} Contest;

static void hold(Stage *stage, int index, void *context)
{
    Contest *contest = context;
    Packer *copy = &contest->copies[index];
    copy->bytes.size = 0;
    pack_begin_copy(copy, &stage->record, (const char *[]){"rank", contest->judge.replaces, NULL});
    contest->judge.enter(stage, index, copy, contest->judge.context);
}

static void release(Stage *stage, int count, void *context)
{
    Contest *contest = context;
    double scores[MAX_RIVALS];
    contest->judge.score(scores, count, contest->judge.context);
    for (int i = 0; i < count; i++) {
        int rank = 0;
        for (int other = 0; other < count; other++)
            rank += other < i ? scores[other] >= scores[i] : scores[other] > scores[i];
        Packer *copy = &contest->copies[i];
        pack_int(copy, "rank", rank);
        pack_end(copy);
        pack_record(&stage->out, &(Record){.bytes = copy->bytes.data, .size = copy->bytes.size});
    }
}

static void pass(Stage *stage, void *context)
{
    const char *drops = ((Contest *)context)->judge.drops;
    if (!drops || !record_is(&stage->record, drops))
        stage_pass(stage);
}

void contest_rank(Stage *stage, Judge judge)
{
    Contest contest = {.judge = judge};
    contest_each_group(stage, (Groups){hold, release, pass, &contest});
    for (int i = 0; i < MAX_RIVALS; i++)
        packer_free(&contest.copies[i]);
}
