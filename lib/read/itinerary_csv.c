/* A stored plan as a sheet, which a planner may have edited. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "read/columns.h"
#include "read/draft.h"
#include "read/matcher.h"

typedef struct {
    Form form;
    int wait, departure, status, x, y; /* columns, or NONE */
    Window night;
    double midnight; /* of the row's date */
    Call call;       /* of the row above */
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

static double read_coordinate(Form *form, int column)
{
    TypedNumber number;
    return typed_number(cell_text(form, column), &number) ? number.value : NAN;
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
    const Problem *problem = matcher->problem;
    size_t dated = typed_date_length(text);
    double time = typed_clock(text + dated + (dated > 0));
    bool by_clock = problem->source == SOURCE_CSV;
    const char *end = isnan(time) && !by_clock ? decimal_scan(text, &time) : "";
    TypedDate typed;
    int date =
        dated && problem->first_day && typed_date(text, &typed) ? itinerary_date(problem, typed) : NONE;
    if (end && !*end && time >= 0 && time <= MAX_MAGNITUDE)
        return !by_clock  ? time
               : date > 0 ? time + (double)(date - problem->first_day) * DAY
                          : time + sheet->midnight + (is_after_midnight(sheet->night, time) ? DAY : 0);
    error_input(&matcher->itinerary->bad_past, "line %d: %.80s: \"%.80s\" is not %s",
                form->sheet.lines[form->row], form->sheet.header[column], cell_text(form, column),
                by_clock ? "a clock time such as 08:30" : "a time");
    return NAN;
}

/* With dates, a clock time is on the vehicle's day, or in the small hours of its own shift. */
static int read_vehicle(Matcher *matcher, PlanSheet *sheet, const char *id)
{
    const Problem *problem = matcher->problem;
    const Form *form = &sheet->form;
    int date = matcher_date(matcher, cell_text(form, form->plain[FIELD_DATE]), form->sheet.lines[form->row]);
    int vehicle = matcher_vehicle(matcher, id, date);
    if (date == NONE)
        return vehicle;
    sheet->midnight = (double)(date - problem->first_day) * DAY;
    const VehicleType *type = vehicle < problem->vehicle_count ? problem_type(problem, vehicle) : NULL;
    sheet->night = type && type->shift_end < INFINITY
                       ? (Window){type->shift_start - sheet->midnight, type->shift_end - sheet->midnight}
                       : (Window){0, 0};
    return vehicle;
}

/* A break begins after its `wait`. One that has failed was not taken. */
static void read_break(Matcher *matcher, PlanSheet *sheet, Call *call, const char *id)
{
    TypedNumber wait = {0};
    if (typed_number(cell_folded(&sheet->form, sheet->wait), &wait) && wait.value > 0)
        call->arrival += wait.value * (matcher->problem->source == SOURCE_CSV ? MINUTE : 1);
    call->arrival = call->mark == MARK_FAILED         ? NAN
                    : call->arrival > call->departure ? call->departure
                                                      : call->arrival;
    call->break_id = id;
}

/* A row without a trip or an order follows the one above. */
static bool read_row(Matcher *matcher, PlanSheet *sheet)
{
    Form *form = &sheet->form;
    const int *at = form->plain;
    const char *vehicle = unguarded(form, FIELD_VEHICLE), *id = unguarded(form, FIELD_ID);
    int line = form->sheet.lines[form->row], stop_kind,
        kind = matcher_step_kind(cell_text(form, at[FIELD_TYPE]), &stop_kind);
    kind = kind == NONE ? STEP_STOP : kind; /* the column may be the user's own */
    if (!matcher_check_version(matcher, cell_amount(form, at[FIELD_VERSION], 1)) ||
        (!*id && kind == STEP_STOP) || kind == STEP_START)
        return !matcher->error->status;
    Call call = CALL_DEFAULTS;
    call.mark = itinerary_mark(matcher->itinerary, cell_text(form, sheet->status));
    stop_kind = matcher->problem->exact->uses.pairs ? stop_kind : NONE;
    if (!*vehicle) {
        call.stop = call.mark && kind == STEP_STOP ? matcher_find_stop(matcher, id, stop_kind) : NONE;
        return matcher_add(matcher, STEP_STOP, call, 0, line);
    }
    call.vehicle = read_vehicle(matcher, sheet, vehicle);
    bool follows = call.vehicle == sheet->call.vehicle;
    call.stop = kind == STEP_STOP ? matcher_stop(matcher, id, stop_kind) : NONE;
    if (matcher->problem->numbered)
        matcher_check_position(matcher, call.stop,
                               (Place){read_coordinate(form, sheet->x), read_coordinate(form, sheet->y), 0});
    call.trip = cell_whole(form, at[FIELD_TRIP], 0, INT_MAX - 1,
                           follows ? MIN(sheet->call.trip + (kind == STEP_RELOAD), INT_MAX - 1) : 1);
    call.trip_start = read_time(matcher, sheet, at[FIELD_TRIP_START]);
    call.arrival = read_time(matcher, sheet, at[FIELD_ARRIVAL]);
    call.departure = read_time(matcher, sheet, sheet->departure);
    if (kind == STEP_BREAK)
        read_break(matcher, sheet, &call, id);
    if (kind == STEP_RELOAD)
        call.reload = matcher_reload(matcher, id);
    sheet->order = kind == STEP_RELOAD ? -1
                   : kind == STEP_UNLOAD || kind == STEP_END
                       ? INFINITY
                       : cell_amount(form, at[FIELD_ORDER], follows ? sheet->order : 0);
    return matcher_add(matcher, (StepKind)kind, sheet->call = call, sheet->order, line);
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
    sheet.x = ok ? find_column(form, "lon x") : NONE;
    sheet.y = ok ? find_column(form, "lat y") : NONE;
    sheet.wait = ok ? find_column(form, "wait") : NONE;
    matcher->itinerary->timetable.lists_breaks = ok && form->plain[FIELD_TYPE] != NONE;
    sheet.status = ok ? find_column(form, "status") : NONE;
    for (form->row = 0; ok && form->row < form->sheet.row_count; form->row++)
        ok = read_row(matcher, &sheet);
    sheet_free(&form->sheet);
    return ok;
}
