/* Maps with any tangle of ways and bans, any text as a tag, an address and a polyline. readosm gets only
 * well-formed XML, and a cache file is used only if its SHA-256 holds, so neither is fuzzed as bytes. */
#include <string.h>

#include "../roads/grid.h"
#include "roads/address.h"

static void try_text(const char *text)
{
    static const char *const KEYS[] = {"maxspeed", "maxheight", "width", "duration", "access", "oneway"};
    for (int i = 0; i < COUNT_OF(KEYS); i++) {
        Tags tags = {(const readosm_tag[]){{"highway", "primary"}, {KEYS[i], text}}, 2};
        Way way = {0};
        if (way_of_tags(tags, &way) && !(way.speeds[MODE_CAR][0] >= 0 && way.speeds[MODE_CAR][0] < 100))
            abort();
        ferry_seconds(tags);
    }
    static const char TEXT[] = "\0a\0001\0"
                               "12-3";
    Address house = {.street = 1, .number = 3, .postcode = 5, .town = 1};
    Label town = {1, 1, FEATURE_TOWN, {0, 0}};
    address_find(&(Map){.text.items = (char *)TEXT, .addresses = {&house, 1, 1}, .labels = {&town, 1, 1}},
                 text, &(Point){0});
    Line line = {0};
    line_decode(text, &line);
    free(line_encode(line.items, line_simplify(line.items, line.count, 1)));
    free(line.items);
}

int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    char *text = strndup((const char *)data, size);
    try_text(text);
    free(text);
    if (size < 100) /* a map takes a thousand times as long as a text */
        return 0;
    Choices choices = {data, data + size, {0}};
    Mode mode = (Mode)choose(&choices, MODE_COUNT);
    Prepared prepared;
    Tally tally = {0};
    if (grid_open(&prepared, &choices)) {
        Router router = prepared_router(&prepared, mode);
        grid_check(&router, &choices, &tally);
    }
    prepared_close(&prepared);
    if (tally.wrong)
        abort();
    return 0;
}
