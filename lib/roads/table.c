/* Road times as a file that --matrix reads. */
#include <stdlib.h>
#include <string.h>

#include "base/file.h"
#include "roads/source.h"

/* By hand, as printf would take longer than finding the routes did. */
static char *put_tenths(char *at, uint32_t tenths)
{
    if (tenths == UNREACHABLE)
        return stpcpy(at, "null");
    int digits = 1;
    for (uint32_t rest = tenths / 100; rest; rest /= 10)
        digits++;
    at[digits] = '.';
    at[digits + 1] = (char)('0' + tenths % 10);
    for (int i = digits; i-- > 0;)
        at[i] = (char)('0' + (tenths /= 10) % 10);
    return at + digits + 2;
}

static void put_matrix(FILE *out, const char *key, const uint32_t *cells, int count)
{
    char *line = NEW(char, sizeof "429496729.4," * (size_t)count);
    fprintf(out, ",\n\"%s\":[", key);
    for (int row = 0; row < count; row++) {
        char *at = line;
        for (int column = 0; column < count; column++) {
            at = put_tenths(at, *cells++);
            *at++ = column + 1 < count ? ',' : ']';
        }
        fputs(row ? ",\n[" : "\n[", out);
        fwrite(line, 1, (size_t)(at - line), out);
    }
    fputc(']', out);
    free(line);
}

/* A place that met no road is written where it is, as one to which no road leads. */
static void put_waypoints(FILE *out, const char *key, const RoadTable *table)
{
    fprintf(out, ",\n\"%s\":[", key);
    for (int i = 0; i < table->count; i++) {
        Landing landing = table->landings[i];
        bool known = !isnan(landing.place.x);
        fprintf(out, "%s\n{\"location\":[%.6f,%.6f],\"distance\":%.1f}", i ? "," : "",
                known ? landing.place.x : 0, known ? landing.place.y : 0,
                isinf(landing.metres) ? 0 : landing.metres);
    }
    fputc(']', out);
}

bool table_write(const char *path, const RoadTable *table, Error *error)
{
    Output output;
    if (!output_open(&output, path, error))
        return false;
    fputs("{\"code\":\"Ok\"", output.stream);
    put_waypoints(output.stream, "sources", table);
    put_waypoints(output.stream, "destinations", table);
    put_matrix(output.stream, "durations", table->times, table->count);
    put_matrix(output.stream, "distances", table->lengths, table->count);
    fputs("}\n", output.stream);
    return output_commit(&output, error);
}
