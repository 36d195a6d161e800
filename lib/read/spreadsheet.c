/* A problem from sheets: the stops, the fleet and perhaps the sites. See docs/spreadsheets.md. */

#include "read/book.h"

void book_blame(Book *book, Form *form, int column)
{
    mistakes_add(&form->mistakes, form->sheet.lines[form->row], "%.80s: %.400s",
                 column == NONE ? "id" : form->sheet.header[column], book->draft_error.message);
    book->draft_error = (Error){0};
}

const char *book_id(Form *form)
{
    int column = form->plain[FIELD_ID];
    if (column == NONE)
        return text_numeral(&form->sheet.arena, form->row + 1);
    if (*cell_text(form, column))
        return cell_text(form, column);
    cell_fail(form, column, "is no id; a row of units or remarks must go above the header");
    return NULL;
}

/* One blank between words, none around them, and no full stop at the end. */
static char *tidy_skill(char *skill)
{
    char *to = skill;
    for (char *rest = skill, *word; (word = strsep(&rest, " \t\r\n"));) {
        size_t length = strlen(word);
        if (length && to > skill)
            *to++ = ' ';
        COPY(to, word, length);
        to += length;
    }
    to[-(to > skill && to[-1] == '.')] = '\0';
    return skill;
}

void book_read_skills(Book *book, Form *form, Span *skills)
{
    int column = form->plain[FIELD_SKILLS];
    char *rest = *cell_text(form, column) ? cell_folded(form, column) : NULL;
    for (char *skill; (skill = strsep(&rest, book->skill_separators));)
        if (*tidy_skill(skill) && !text_is(skill, "-") && !draft_skill(&book->draft, skills, skill)) {
            book_blame(book, form, column);
            return;
        }
}

static const char LIST_MARKS[] = ",;|";

static bool lists_skills(Form *form)
{
    int column = form->plain[FIELD_SKILLS];
    for (form->row = 0; column != NONE && form->row < form->sheet.row_count; form->row++)
        if (strpbrk(cell_text(form, column), LIST_MARKS))
            return true;
    return false;
}

static bool is_named_total(Form *form)
{
    int first = 0;
    while (!*cell_text(form, first))
        first++;
    const char *text = cell_text(form, first);
    if (*text <= '9')
        return false;
    text += strncasecmp(text, "grand ", strlen("grand ")) == 0 ? strlen("grand ") : 0;
    return text_piece_among(text, strcspn(text, ":"), "total totals subtotal sum summe gesamt totaal");
}

/* A row with a position stays, as a customer may be named Total. */
static void drop_totals(Book *book, Form *form)
{
    Sheet *sheet = &form->sheet;
    int kept = 0, first_line = 0;
    for (form->row = 0; form->row < sheet->row_count; form->row++) {
        if (is_named_total(form) && !positions_given(book, form)) {
            first_line = first_line ? first_line : sheet->lines[form->row];
        } else if (kept++ < form->row) {
            COPY(sheet->cells + (kept - 1) * sheet->width, sheet->cells + form->row * sheet->width,
                 sheet->width);
            sheet->lines[kept - 1] = sheet->lines[form->row];
        }
    }
    if (first_line)
        problem_warn(book->problem, "%s: line %d is a row of totals, and is ignored%s",
                     basename(form->mistakes.path), first_line,
                     sheet->row_count - kept > 1 ? ", like those after it" : "");
    sheet->row_count = kept;
}

/* Whether two rows of the stops are spelt alike in all that makes them one order. */
static bool could_be_one_order(const Form *form, int row, int other)
{
    for (int i = 0; i < form->sheet.width; i++) {
        int field = form->columns[i].field;
        bool of_visit = (field >= FIELD_LAT && field <= FIELD_LON_LAT) ||
                        (field >= FIELD_WINDOW && field <= FIELD_WINDOW_END) || field == FIELD_DATE ||
                        (field_is_of_pickup(field) && form->columns[i].measure != MEASURE_TIME);
        if (of_visit && !text_is(sheet_cell(&form->sheet, row, i), sheet_cell(&form->sheet, other, i)))
            return false;
    }
    return form->kind == SHEET_STOPS;
}

/* Whether two rows of the fleet may be one driver's, on two dates. */
static bool could_be_one_driver(Form *form, int row, int other)
{
    for (int i = 0; form->kind == SHEET_FLEET && i < form->sheet.width; i++) {
        const char *one = sheet_cell(&form->sheet, row, i), *two = sheet_cell(&form->sheet, other, i);
        bool dated = form->columns[i].field == FIELD_DATE ||
                     (form->columns[i].measure == MEASURE_CLOCK &&
                      typed_date(text_fold(&form->sheet.arena, two), &(TypedDate){0}));
        if (dated && !text_is(one, two))
            return true;
    }
    return false;
}

static bool tells_rows_apart(Form *form, int column)
{
    Names seen = {0};
    bool apart = true;
    for (form->row = 0; apart && form->row < form->sheet.row_count; form->row++) {
        int first = names_add(&seen, cell_text(form, column), form->row);
        apart =
            *cell_text(form, column) && (first == form->row || could_be_one_order(form, first, form->row) ||
                                         could_be_one_driver(form, first, form->row));
    }
    names_free(&seen);
    return apart;
}

/* A customer's name or a guessed column serves as the id only if it can. */
static void choose_id(Form *form)
{
    for (int column; (column = form->plain[FIELD_ID]) != NONE;) {
        int rank = form->columns[column].rank;
        bool doubtful = !form->filled[column] || rank >= RANK_GUESSED ||
                        (rank > 0 && key_has_word(form_key(form, column), "name customer"));
        if (!doubtful || tells_rows_apart(form, column))
            return;
        form_assign(form, column, OWN_COLUMN);
    }
}

/* False if the rows are too many to read. */
static bool prepare_rows(Book *book, Form *form)
{
    if (form->sheet.row_count <= MAX_STOPS + 1)
        drop_totals(book, form);
    if (form->sheet.row_count > MAX_STOPS)
        return mistakes_add(&form->mistakes, 0, "more than the limit of %d rows", MAX_STOPS);
    choose_id(form);
    return true;
}

/* The plan comes back as the stops were written. With no decimals to go by, semicolons mean commas. */
static void keep_spelling(const Form *stops, Problem *problem)
{
    char separator = stops->sheet.width > 1 ? stops->sheet.separator : '\0';
    bool comma = !stops->saw_point && (stops->saw_comma || (separator == ';' && !stops->pasted_points));
    problem->separator = separator == ',' ? '\0' : separator;
    problem->decimal = comma && separator ? ',' : '\0';
}

/* `inputs` are in the order of the book's forms. */
static bool open_forms(Book *book, const Input *inputs[], Error *error)
{
    bool open = true;
    for (int i = 0; i < book->form_count; i++) {
        Form *form = book->forms[i];
        form->renames = &book->options->columns;
        form->mistakes.path = inputs[i]->path;
        open &= form_open(form, inputs[i]);
        if (open && form == &book->stops && form_fits(form, SHEET_FLEET) > form_fits(form, SHEET_STOPS) + 1)
            return error_input(error, "%s looks like a fleet; give the stops first, and this file as --fleet",
                               inputs[i]->path);
    }
    for (int i = 0; open && i < book->options->columns.count; i++)
        open = form_check_rename(book->forms, book->form_count, book->options->columns.items[i], error);
    return open;
}

static void open_draft(Book *book)
{
    Problem *problem = book->problem;
    int stops = book_most_stops(book), types = book->fleet.sheet.row_count,
        sites = book->sites.sheet.row_count;
    draft_open(&book->draft, SOURCE_CSV, stops, types);
    book->days = days_open(&book->draft, stops, sites, types);
    book->place_capacity = stops + types + sites;
    problem->places = ARENA_NEW(&problem->arena, Place, book->place_capacity);
    problem->profiles[problem->profile_count++].name = "";
}

static void read_book(Book *book)
{
    Problem *problem = book->problem;
    Form *stops = &book->stops, *fleet = &book->fleet;
    positions_choose(book);
    for (int i = 0; i < book->form_count; i++)
        if (!prepare_rows(book, book->forms[i]))
            return;
    open_draft(book);
    loads_pair(book);
    dates_choose_order(book);
    for (int i = 0; i < book->form_count; i++) {
        unread_check(book->forms[i]);
        unread_report(book->forms[i], problem);
    }
    unread_check_depots(stops, fleet);
    problem->numbered = stops->plain[FIELD_ID] == NONE;
    if (problem->numbered)
        note("%s: no column serves as the id, so the rows are numbered from 1", stops->mistakes.path);
    book->skill_separators = lists_skills(stops) || lists_skills(fleet) ? LIST_MARKS : " \t\r\n";
    site_rows_name(book);
    fleet_rows_read(book);
    windows_find_night(book);
    site_rows_read(book);
    stop_rows_read(book);
    fleet_price_waiting(book);
    positions_refuse_degrees(book);
    keep_spelling(stops, problem);
}

static void spread_over_days(Book *book, Error *error)
{
    if (!days_spread(&book->days))
        error_input(error, "%s and %s: %s", book->stops.mistakes.path, book->fleet.mistakes.path,
                    book->draft_error.message);
    if (book->date_is_unclear)
        book->problem->first_day = 0;
    int weekdays = book->fleet.plain[FIELD_WEEKDAYS];
    if (!book->problem->first_day && weekdays != NONE && form_varies(&book->fleet, weekdays))
        problem_warn(book->problem, "%s: every vehicle works, whatever its \"%.80s\", as no row has a date",
                     basename(book->fleet.mistakes.path), book->fleet.sheet.header[weekdays]);
}

bool spreadsheet_read(const Input *stops, const Input *fleet, const Input *sites,
                      const ImportOptions *options, Problem *problem, Error *error)
{
    Book book = {.draft = {.problem = problem,
                           .error = &book.draft_error,
                           .under_way = options->start && options->now},
                 .problem = problem,
                 .options = options,
                 .stops.kind = SHEET_STOPS,
                 .fleet.kind = SHEET_FLEET,
                 .sites.kind = SHEET_SITES,
                 .forms = {&book.stops, &book.fleet, &book.sites},
                 .form_count = sites ? 3 : 2};
    if (open_forms(&book, (const Input *[]){stops, fleet, sites}, error))
        read_book(&book);
    for (int i = 0; i < book.form_count; i++)
        mistakes_report(&book.forms[i]->mistakes, error);
    if (!error->status && !globe_check(problem, error))
        error_within(error, "%s", fleet->path);
    if (!error->status) {
        globe_mark_positions(problem); /* before shifts without an end get one */
        spread_over_days(&book, error);
    }
    draft_close(&book.draft);
    for (int i = 0; i < book.form_count; i++)
        sheet_free(&book.forms[i]->sheet);
    return !error->status;
}
