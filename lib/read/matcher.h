/* Matches the ids of a stored plan with the problem's, as the readers of an itinerary find them. Private to
 * lib/read/itinerary*.c. */
#pragma once

#include "base/text.h"
#include "model/route.h"
#include "read/itinerary.h"

/* A stop or a break. Until the rows are in order, also the end of a trip, with its `arrival`; for a reload,
 * the `reload` and `departure` too. */
typedef struct {
    StepKind kind;
    Call call;
    double order; /* within its trip */
    int serial;   /* in the file */
} Row;

typedef struct {
    const Problem *problem;
    Itinerary *itinerary;
    Error *error;
    Arena scratch;
    Names stops[STOP_KIND_COUNT];
    Names vehicles, formers, sites; /* folded */
    bool *visited, *driven;         /* per stop, and per vehicle of the problem */
    bool several_days;
    double offset; /* is added to the plan's times, where they count from another day than the problem's */
    LIST(Row) rows;
    int lost_stop_count;
    const char *lost_stop; /* the first */
} Matcher;

/* What a step's `type` means. `*stop_kind` becomes a StopKind, or NONE if the type does not tell. Returns
 * NONE for a word that is no type. */
int matcher_step_kind(const char *type, int *stop_kind);

/* A stop, or NONE. Without a kind, a pair's id is its pickup at first and then its delivery. */
int matcher_find_stop(const Matcher *matcher, const char *id, int kind);
int matcher_stop(Matcher *matcher, const char *id, int kind); /* the same, and counts it as lost */
int matcher_lose_stop(Matcher *matcher, const char *id);      /* returns NONE */
/* Numbers shift when rows come and go, so a numbered stop must be where the plan has it. Either may be
 * absent. */
void matcher_check_position(Matcher *matcher, int stop, Place planned);
/* As Call.vehicle. `date` is in days since 1970, or NONE. */
int matcher_vehicle(Matcher *matcher, const char *id, int date);
Visit matcher_reload(Matcher *matcher, const char *site); /* RELOAD if there is no such site */
/* The date in the text, or NONE for none. Fails if it is no date, or is missing where a vehicle needs it. */
int matcher_date(Matcher *matcher, const char *text, int line);
void matcher_count_from(Matcher *matcher, int date); /* the plan's time 0 is its midnight */

/* These fail for a stop that is visited twice, a vehicle with two routes, and a format that is too new. */
bool matcher_add(Matcher *matcher, StepKind kind, Call call, double order, int line);
bool matcher_begin_route(Matcher *matcher, int vehicle, int line);
bool matcher_check_version(Matcher *matcher, double version);

bool itinerary_read_sol(Matcher *matcher, const Input *input);
bool itinerary_read_csv(Matcher *matcher, const Input *input);
bool itinerary_read_json(Matcher *matcher, const Input *input);
bool itinerary_read_checkpoint(Matcher *matcher, const Input *input);
