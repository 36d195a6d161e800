/* A stored plan as a sheet, which a planner may have edited. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "read/columns.h"
#include "read/draft.h"
#include "read/matcher.h"

typedef struct {
    Form form;
    int departure, status; /* columns, or NONE */
    Window night;
    Call call; /* of the row above */
    double order;
} PlanSheet;

/* Our CSV puts an apostrophe before text that a spreadsheet would take for a formula. */
static const char *unguarded(const Form *form, Field field)
{
    const char *text = cell_text(form, form->plain[field]);
    const char *start = text + strspn(text, "' \t\r\n\v\f");
    return text + (*text == '\'' && *start && strchr("=+-@", *start));
}

static int find_column(const Form *form, const char *names)
{
    for (int column = 0; column < form->sheet.width; column++)
        if (text_among(form->sheet.header[column], names))
            return column;
    return NONE;
}

/* A clock time; or a number, where the problem's own times are numbers. */
static double read_time(Matcher *matcher, PlanSheet *sheet, int column)
{
    Form *form = &sheet->form;
    char *text = text_fold(&form->sheet.arena, cell_text(form, column)), *comma = strchr(text, ',');
    if (!*text)
        return NAN;
    if (comma)
        *comma = '.';
    size_t date = typed_date_length(text);
    double time = typed_clock(text + date + (date > 0));
    bool by_clock = matcher->problem->source == SOURCE_CSV;
    const char *end = isnan(time) && !by_clock ? decimal_scan(text, &time) : "";
    if (end && !*end && time >= 0 && time <= MAX_MAGNITUDE)
        return time + (by_clock && is_after_midnight(sheet->night, time) ? DAY : 0);
    error_input(&matcher->itinerary->bad_time, "line %d: %.80s: \"%.80s\" is not %s",
                form->sheet.lines[form->row], form->sheet.header[column], cell_text(form, column),
                by_clock ? "a clock time such as 08:30" : "a time");
    return NAN;
}

/* A row that was typed in without a trip or an order follows the one above. */
static bool read_row(Matcher *matcher, PlanSheet *sheet)
{
    Form *form = &sheet->form;
    const int *at = form->plain;
    const char *vehicle = unguarded(form, FIELD_VEHICLE), *id = unguarded(form, FIELD_ID);
    if (!matcher_check_version(matcher, cell_amount(form, at[FIELD_VERSION], 1)) || !*id)
        return !matcher->error->status;
    Call call = CALL_DEFAULTS;
    call.mark = itinerary_mark(matcher->itinerary, cell_text(form, sheet->status));
    if (!*vehicle) {
        call.stop = call.mark ? names_find(&matcher->stops, id) : NONE;
        return matcher_add(matcher, call, 0, form->sheet.lines[form->row]);
    }
    call.vehicle = matcher_vehicle(matcher, vehicle);
    bool follows = call.vehicle == sheet->call.vehicle;
    call.stop = matcher_stop(matcher, id);
    call.trip = cell_whole(form, at[FIELD_TRIP], 0, INT_MAX, follows ? sheet->call.trip : 1);
    call.trip_start = read_time(matcher, sheet, at[FIELD_TRIP_START]);
    call.arrival = read_time(matcher, sheet, at[FIELD_ARRIVAL]);
    call.departure = read_time(matcher, sheet, sheet->departure);
    sheet->order = cell_amount(form, at[FIELD_ORDER], follows ? sheet->order : 0);
    return matcher_add(matcher, sheet->call = call, sheet->order, form->sheet.lines[form->row]);
}

bool itinerary_read_csv(Matcher *matcher, const Input *input)
{
    if (*input->bytes == '<')
        return error_input(matcher->error,
                           "a page cannot be read back; --start takes a .csv, .json, .sol or checkpoint");
    PlanSheet sheet = {.form = {.kind = SHEET_PLAN, .error = matcher->error},
                       .night = night_of(matcher->problem),
                       .call = CALL_DEFAULTS};
    Form *form = &sheet.form;
    bool ok = form_open(form, input);
    if (ok && (form->plain[FIELD_ID] == NONE || form->plain[FIELD_VEHICLE] == NONE))
        ok = error_input(matcher->error, "line %d: a plan needs the columns vehicle and id",
                         form->sheet.header_line);
    sheet.departure = ok ? find_column(form, "departure") : NONE;
    sheet.status = ok ? find_column(form, "status") : NONE;
    for (form->row = 0; ok && form->row < form->sheet.row_count; form->row++)
        ok = read_row(matcher, &sheet);
    form_free(form);
    return ok;
}
