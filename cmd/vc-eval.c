#include "base/options.h"
#include "report/settle.h"

int main(int argc, char **argv)
{
    bool improving = false;
    const Option options[] = {{"improving", NULL, "keep only improvements", .flag = &improving}, {0}};
    const Usage usage = {NULL, 0, 0, "Checks and prices each patch, and writes the next plan.", options};
    options_parse(&usage, argc, argv);
    Stage stage = stage_open(STAGE_READS | STAGE_WRITES | STAGE_MATRICES);
    settle_rounds(&stage, improving);
    return stage_close(&stage);
}
