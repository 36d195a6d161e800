/* A stream, as vrp-export reads it. Whatever plan is accepted is then written, and its JSON must parse. */
#include <stdlib.h>

#include "read/json.h"
#include "write/last.h"
#include "write/page/page.h"
#include "write/verdict.h"
#include "write/writers.h"

static void write_everything(const Report *report, void *context __attribute__((unused)))
{
    char *text = NULL;
    size_t size = 0;
    FILE *out = open_memstream(&text, &size);
    write_json(out, report);
    fflush(out);
    Json json;
    if (!json_parse_verbatim(text, size, 1, &json, &(Error){0}))
        abort();
    json_free(&json);
    write_csv(out, report);
    write_sol(out, report);
    write_text(out, report);
    write_html(out, report);
    write_geojson(out, report);
    write_verdict(out, report, (Limits){0});
    fclose(out);
    free(text);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    Stage stage = {.flags = STAGE_MATRICES, .in = reader_of_bytes(data, size)};
    report_last_plans(&stage, write_everything, NULL);
    stage.error = (Error){0};
    return stage_close(&stage);
}
