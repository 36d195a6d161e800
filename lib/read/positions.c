/* Where the rows of a sheet are. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "read/book.h"

static int column_at(const Form *form, Where where, Field field)
{
    return form->plain[field_at(where, field)];
}

static bool has_both(const Form *form, Where where, Field one, Field other)
{
    return column_at(form, where, one) != NONE && column_at(form, where, other) != NONE;
}

/* The column with both degrees in one cell, or NONE. */
static int degrees_column(const Form *form, Where where)
{
    int reversed = column_at(form, where, FIELD_LON_LAT);
    return reversed != NONE ? reversed : column_at(form, where, FIELD_POSITION);
}

static const int *address_columns(const Form *form, Where where)
{
    return form->address + (where == WHERE_PICKUP ? PART_COUNT : 0);
}

static bool has_address(const Form *form, Where where)
{
    return address_columns(form, where)[PART_ADDRESS] != NONE ||
           address_columns(form, where)[PART_STREET] != NONE;
}

static bool has_degrees(const Form *form)
{
    return has_both(form, WHERE_ROW, FIELD_LAT, FIELD_LON) || degrees_column(form, WHERE_ROW) != NONE ||
           form->by_address;
}

static bool has_plane(const Form *form)
{
    return has_both(form, WHERE_ROW, FIELD_X, FIELD_Y);
}

static bool has_position(const Book *book, const Form *form)
{
    return book->problem->geometry == GEOMETRY_GLOBE ? has_degrees(form) : has_plane(form);
}

/* Blames the sheet that has no position. If they have different kinds, it is the one with x and y. */
static void check_columns(Form *form, const Form *other)
{
    const char *lacks = has_degrees(form)    ? NULL
                        : has_degrees(other) ? "lat and lon as in the other file, or an address"
                        : has_plane(form)    ? NULL
                        : has_plane(other)   ? "x and y, as in the other file"
                                             : "lat and lon, x and y, or an address";
    if (lacks)
        mistakes_add(&form->mistakes, form->sheet.header_line,
                     "the header needs %s; --column THEIRS=OURS says what a header means", lacks);
}

/* An origin that all rows share is the depot. */
static void disown_shared_origin(Form *form)
{
    bool shared = true;
    for (Field field = FIELD_PICKUP_LAT; field <= FIELD_PICKUP_LON_LAT; field++) {
        int column = form->plain[field];
        shared &=
            column == NONE || (form->columns[column].rank >= RANK_GUESSED && !form_varies(form, column) &&
                               !key_has_word(form_key(form, column), "pickup pick collection"));
    }
    for (Field field = FIELD_PICKUP_LAT; shared && field <= FIELD_PICKUP_LON_LAT; field++)
        form_disown(form, field);
}

/* A pickup's position is of the same kind as the stop's, and its other columns are lost without it. */
static void choose_pickups(Book *book, bool globe)
{
    Form *form = &book->stops;
    disown_shared_origin(form);
    Field one = globe ? FIELD_LAT : FIELD_X, other = globe ? FIELD_LON : FIELD_Y;
    bool apart = has_both(form, WHERE_PICKUP, one, other);
    bool placed = apart || (globe && degrees_column(form, WHERE_PICKUP) != NONE);
    for (Field field = FIELD_LAT; placed && field <= FIELD_LON_LAT; field++)
        if (apart ? field != one && field != other : field < FIELD_POSITION)
            form_disown(form, field_at(WHERE_PICKUP, field));
    book->has_pickups = placed || (globe && has_address(form, WHERE_PICKUP));
    for (int i = 0; i < form->sheet.width && !placed; i++) {
        Column column = form->columns[i];
        bool of_position = column.field <= FIELD_PICKUP_LON_LAT;
        if (!field_is_of_pickup(column.field) || (book->has_pickups && !of_position))
            continue;
        bool lost = of_position || column.rank < RANK_GUESSED || column.measure == MEASURE_CLOCK;
        if (lost && form->filled[i]) {
            form_refuse(form, i,
                        "needs the pickup's position as %s; add that, say what else it means with --column",
                        globe ? "pickup_lat and pickup_lon" : "pickup_x and pickup_y");
            return;
        }
        form_assign(form, i, OWN_COLUMN);
    }
}

/* In a sheet with no other position, a collection or a restaurant is the stop itself. */
static void adopt_collection(Form *form)
{
    for (Field field = FIELD_LAT; field <= FIELD_LON_LAT; field++)
        if (form->plain[field] != NONE)
            return;
    for (int i = 0; i < form->sheet.width; i++) {
        Column column = form->columns[i];
        if (column.field < FIELD_PICKUP_LAT || column.field > FIELD_PICKUP_LON_LAT ||
            !key_has_word(form_key(form, i), "collection sender shipper supplier vendor merchant restaurant"))
            continue;
        column.field += FIELD_LAT - FIELD_PICKUP_LAT;
        form_assign(form, i, column);
    }
}

static void choose_columns(Form *form, bool planar)
{
    if (has_both(form, WHERE_ROW, FIELD_LAT, FIELD_LON) || planar) {
        form_disown(form, FIELD_POSITION);
        form_disown(form, FIELD_LON_LAT);
    }
    form_find_address(form);
    /* Half a position is a header that we do not know, not a sheet of addresses. */
    form->by_address = has_address(form, WHERE_ROW) && form->plain[FIELD_LAT] == NONE &&
                       form->plain[FIELD_LON] == NONE && degrees_column(form, WHERE_ROW) == NONE &&
                       !has_plane(form);
}

void positions_choose(Book *book)
{
    Form *stops = &book->stops, *fleet = &book->fleet;
    adopt_collection(stops);
    bool plane = has_plane(stops) && has_plane(fleet);
    for (int i = 0; i < book->form_count; i++)
        choose_columns(book->forms[i], plane);
    bool globe = has_degrees(stops) && has_degrees(fleet), agreed = plane || globe;
    if (!agreed) {
        check_columns(stops, fleet);
        check_columns(fleet, stops);
        globe = has_degrees(stops) || has_degrees(fleet);
    }
    book->problem->geometry = globe ? GEOMETRY_GLOBE : GEOMETRY_EUCLID;
    book->problem->stretch = globe ? detour_of(book->options) : KILOMETRE;
    for (int i = 0; agreed && i < book->form_count; i++) {
        Form *form = book->forms[i];
        if (!has_position(book, form))
            mistakes_add(&form->mistakes, form->sheet.header_line,
                         "the header needs %s, as in the other files", globe ? "lat and lon" : "x and y");
        form_disown(form, globe ? FIELD_X : FIELD_LAT); /* the other kind of position is carried along */
        form_disown(form, globe ? FIELD_Y : FIELD_LON);
    }
    if (agreed)
        choose_pickups(book, globe);
}

/* What an address search leaves behind where it failed. */
static bool is_missing(const char *cell)
{
    return !*cell || (!is_digit(cell[*cell == '-']) && text_among(cell, "- ? n/a #n/a na nan null none"));
}

static Place read_degrees(Form *form, Where where, int column)
{
    Place place;
    if (is_missing(cell_text(form, column)))
        return (Place){.x = NAN};
    if (typed_position(cell_folded(form, column), column == column_at(form, where, FIELD_LON_LAT), &place))
        return place;
    cell_fail(form, column, "is not a position such as 52.09, 5.12");
    return (Place){.x = NAN};
}

static double read_coordinate(Form *form, int column)
{
    return is_missing(cell_text(form, column)) ? NAN : cell_signed(form, column, NAN);
}

Place positions_read(const Book *book, Form *form, Where where)
{
    bool globe = book->problem->geometry == GEOMETRY_GLOBE;
    int both = globe ? degrees_column(form, where) : NONE;
    int up = column_at(form, where, globe ? FIELD_LAT : FIELD_Y);
    int across = column_at(form, where, globe ? FIELD_LON : FIELD_X);
    Place place = {0};
    if (both != NONE) {
        place = read_degrees(form, where, both);
    } else {
        place.y = read_coordinate(form, up);
        place.x = read_coordinate(form, across);
    }
    if (isnan(place.x + place.y))
        return (Place){.x = NAN};
    if (globe && !is_on_globe(place)) {
        cell_fail(form,
                  both != NONE         ? both
                  : fabs(place.y) > 90 ? up
                                       : across,
                  "is not on the globe; are latitude and longitude swapped?");
        return (Place){.x = NAN};
    }
    return globe ? place : (Place){place.x / KILOMETRE, place.y / KILOMETRE, 0};
}

const char *positions_address(const Book *book, Form *form, Where where, Place place)
{
    if (book->problem->geometry != GEOMETRY_GLOBE || !(isnan(place.x) || (place.x == 0 && place.y == 0)))
        return "";
    const char *cells[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++)
        cells[part] = cell_text(form, address_columns(form, where)[part]);
    return address_join(&form->sheet.arena, cells);
}

int positions_add(Book *book, Form *form, Where where, Place place)
{
    Problem *problem = book->problem;
    const char *address = positions_address(book, form, where, place);
    if (*address && !problem->addresses) {
        problem->addresses = ARENA_NEW(&problem->arena, const char *, book->place_capacity);
        for (int i = 0; i < book->place_capacity; i++)
            problem->addresses[i] = "";
    }
    if (*address)
        problem->addresses[problem->place_count] = draft_keep(&book->draft, address);
    problem->places[problem->place_count] = *address && form != &book->stops ? (Place){.x = NAN} : place;
    return problem->place_count++;
}

int positions_add_depot(Book *book, Form *form)
{
    int mistakes = form->mistakes.count;
    Place place = positions_read(book, form, WHERE_ROW);
    if (isnan(place.x) && has_position(book, form) && !*positions_address(book, form, WHERE_ROW, place) &&
        form->mistakes.count == mistakes)
        mistakes_add(&form->mistakes, form->sheet.lines[form->row], "the %s's position is empty",
                     form == &book->fleet ? "depot" : "site");
    return positions_add(book, form, WHERE_ROW, place);
}

bool positions_has_pickup(const Book *book, Form *form)
{
    if (!book->has_pickups)
        return false;
    for (Field field = FIELD_PICKUP_LAT; field <= FIELD_PICKUP_LON_LAT; field++)
        if (*cell_text(form, form->plain[field]) && !text_is(cell_text(form, form->plain[field]), "-"))
            return true;
    return *positions_address(book, form, WHERE_PICKUP, (Place){.x = NAN});
}

bool positions_given(const Book *book, Form *form)
{
    Form trial = *form; /* takes the mistakes */
    bool given = !isnan(positions_read(book, &trial, WHERE_ROW).x) ||
                 (form->by_address && *positions_address(book, &trial, WHERE_ROW, (Place){.x = NAN}));
    form->sheet.arena = trial.sheet.arena;
    return given;
}

static bool states_unit(const Form *form)
{
    return !has_plane(form) || form->columns[form->plain[FIELD_X]].unit_stated ||
           form->columns[form->plain[FIELD_Y]].unit_stated;
}

static bool has_fine_digits(double value)
{
    return fabs(value * 10 - rint(value * 10)) > 1e-6;
}

/* Kilometres have their origin in or near the area. Degrees are close together and far from 0, 0, have
 * decimals, and lie on land. */
static bool look_like_degrees(const Problem *problem)
{
    Place low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    int count = 0, fine = 0, on_land = 0;
    for (int i = 0; i < problem->place_count; i++) {
        Place place = problem->places[i], swapped = {place.y, place.x, 0};
        bool failed_search = isnan(place.x) || (i >= problem->place_count - problem->stop_count &&
                                                place.x == 0 && place.y == 0);
        if (failed_search)
            continue;
        if (!is_on_globe(place) && !is_on_globe(swapped))
            return false;
        low = (Place){MIN(low.x, place.x), MIN(low.y, place.y), 0};
        high = (Place){MAX(high.x, place.x), MAX(high.y, place.y), 0};
        count++;
        fine += has_fine_digits(place.x) || has_fine_digits(place.y);
        on_land += globe_has_land(place) || globe_has_land(swapped);
    }
    double extent = hypot(high.x - low.x, high.y - low.y), offset = hypot(high.x + low.x, high.y + low.y) / 2;
    bool landed = on_land >= 0.95 * count;
    return count > 1 && 2 * fine >= count &&
           extent < offset * (landed && count >= 10 ? 0.7
                              : landed              ? 0.2
                                                    : 0.05);
}

void positions_refuse_degrees(Book *book)
{
    Form *form = &book->stops;
    if (book->problem->geometry == GEOMETRY_EUCLID && !book->options->matrix && !states_unit(form) &&
        !states_unit(&book->fleet) && look_like_degrees(book->problem))
        mistakes_add(
            &form->mistakes, form->sheet.header_line,
            "x and y are kilometres, but these look like degrees; give --column '%.40s=lon' --column '%.40s=lat' "
            "(as in --column x=lon), or the other way round. The header x_km says that they are kilometres",
            form->sheet.header[form->plain[FIELD_X]], form->sheet.header[form->plain[FIELD_Y]]);
}
