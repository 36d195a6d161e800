#include <errno.h>
#include <string.h>
#include <unistd.h>

#include "base/file.h"
#include "base/options.h"
#include "stream/patch_stage.h"
#include "write/last.h"
#include "write/verdict.h"
#include "write/writers.h"

enum { STATUS_CHECK_FAILED = 3 };

static const char ABOUT[] =
    "Prices plans from scratch. In a loop, it checks each patch, applies those that it accepts, and writes\n"
    "the next plan. With --explain or --check, and on a terminal, it reports on the last plan as text.\n"
    "A failed check exits with status 3.\n\n"
    "  vrp-import stops.csv --fleet fleet.csv --start plan.csv | vc-eval --check --max-cost 1500";

typedef struct {
    bool explain, check, failed;
    Limits limits;
} Review;

static void review_plan(const Report *report, void *context)
{
    Review *review = context;
    if (review->explain)
        write_explanation(stdout, report);
    if (review->check)
        review->failed |= !write_verdict(stdout, report, review->limits);
}

int main(int argc, char **argv)
{
    bool improving = false;
    Review review = {.limits = {INFINITY, INFINITY, NONE}};
    const Option options[] = {
        {"improving", NULL, "keep only the patches that improve the plan", .flag = &improving},
        {"explain", NULL, "print the cost by term, per route and in total", .flag = &review.explain},
        {"check", NULL, "fail on a broken rule, an unplanned stop or a passed ceiling",
         .flag = &review.check},
        {"max-cost", "COST", "the ceiling on the cost; implies --check", .number = &review.limits.cost,
         .high = 1e30},
        {"max-makespan", "TIME", "the ceiling on the longest route, in seconds or a VRPLIB file's unit",
         .number = &review.limits.makespan, .high = 1e30},
        {"max-unplanned", "N", "the unplanned stops to allow; a pair or a group is one (default: 0)",
         .integer = &review.limits.unplanned, .high = MAX_STOPS},
        {0}};
    options_parse(&(Usage){.about = ABOUT, .options = options}, argc, argv);
    review.check |=
        isfinite(review.limits.cost) || isfinite(review.limits.makespan) || review.limits.unplanned != NONE;
    review.explain |= !review.check && file_is_screen(STDOUT_FILENO);
    bool reviews = review.explain || review.check;
    Stage stage = stage_open(STAGE_READS | STAGE_MATRICES | (reviews ? 0 : STAGE_WRITES));
    if (reviews)
        report_last_plans(&stage, review_plan, &review);
    else
        patch_stage_run(&stage, improving);
    if (fflush(stdout) != 0 || ferror(stdout))
        error_fault(&stage.error, "cannot write the report: %s", strerror(errno));
    int status = stage_close(&stage);
    return status == STATUS_OK && review.failed ? STATUS_CHECK_FAILED : status;
}
