/* Where the rows of a sheet are. */
#include "base/decimal.h"
#include "base/numbers.h"
#include "read/book.h"

static bool has_both(const Form *form, Field one, Field other)
{
    return form->plain[one] != NONE && form->plain[other] != NONE;
}

/* The column with both degrees in one cell, or NONE. */
static int pair_column(const Form *form)
{
    return form->plain[FIELD_LON_LAT] != NONE ? form->plain[FIELD_LON_LAT] : form->plain[FIELD_POSITION];
}

static bool has_degrees(const Form *form)
{
    return has_both(form, FIELD_LAT, FIELD_LON) || pair_column(form) != NONE || form->by_address;
}

static bool has_plane(const Form *form)
{
    return has_both(form, FIELD_X, FIELD_Y);
}

static void disown(Form *form, Field field)
{
    while (form->plain[field] != NONE)
        form_assign(form, form->plain[field], OWN_COLUMN);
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

void positions_choose(Book *book)
{
    Form *stops = &book->stops, *fleet = &book->fleet;
    for (Form *form = stops; form; form = form == stops ? fleet : NULL)
        if (has_both(form, FIELD_LAT, FIELD_LON) || (has_plane(stops) && has_plane(fleet))) {
            disown(form, FIELD_POSITION);
            disown(form, FIELD_LON_LAT);
        }
    for (Form *form = stops; form; form = form == stops ? fleet : NULL) {
        form_find_address(form);
        /* Half a position is a header that we do not know, not a sheet of addresses. */
        form->by_address = (form->address[PART_ADDRESS] != NONE || form->address[PART_STREET] != NONE) &&
                           form->plain[FIELD_LAT] == NONE && form->plain[FIELD_LON] == NONE &&
                           pair_column(form) == NONE && !has_plane(form);
    }
    bool plane = has_plane(stops) && has_plane(fleet), globe = has_degrees(stops) && has_degrees(fleet);
    if (!plane && !globe) {
        check_columns(stops, fleet);
        check_columns(fleet, stops);
        globe = has_degrees(stops) || has_degrees(fleet);
    } else {
        for (int i = 0; i < 2; i++) { /* the other kind of position is carried along */
            disown(i ? fleet : stops, globe ? FIELD_X : FIELD_LAT);
            disown(i ? fleet : stops, globe ? FIELD_Y : FIELD_LON);
        }
    }
    book->problem->geometry = globe ? GEOMETRY_GLOBE : GEOMETRY_EUCLID;
    book->problem->stretch = globe ? detour_of(book->options) : KILOMETRE;
}

bool positions_have_columns(const Book *book, const Form *form)
{
    return book->problem->geometry == GEOMETRY_GLOBE ? has_degrees(form) : has_plane(form);
}

/* What an address search leaves behind where it failed. */
static bool is_missing(const char *cell)
{
    return !*cell || (!is_digit(cell[*cell == '-']) && text_among(cell, "- ? n/a #n/a na nan null none"));
}

static Place read_pair(Form *form, int column)
{
    Place place;
    if (is_missing(cell_text(form, column)))
        return (Place){.x = NAN};
    if (typed_position(cell_folded(form, column), column == form->plain[FIELD_LON_LAT], &place))
        return place;
    cell_fail(form, column, "is not a position such as 52.09, 5.12");
    return (Place){.x = NAN};
}

static double read_coordinate(Form *form, int column)
{
    return is_missing(cell_text(form, column)) ? NAN : cell_signed(form, column, NAN);
}

Place positions_read(const Book *book, Form *form)
{
    bool globe = book->problem->geometry == GEOMETRY_GLOBE;
    int pair = globe ? pair_column(form) : NONE;
    int up = form->plain[globe ? FIELD_LAT : FIELD_Y], across = form->plain[globe ? FIELD_LON : FIELD_X];
    Place place = {0};
    if (pair != NONE) {
        place = read_pair(form, pair);
    } else {
        place.y = read_coordinate(form, up);
        place.x = read_coordinate(form, across);
    }
    if (isnan(place.x + place.y))
        return (Place){.x = NAN};
    if (globe && !is_on_globe(place)) {
        cell_fail(form,
                  pair != NONE         ? pair
                  : fabs(place.y) > 90 ? up
                                       : across,
                  "is not on the globe; are latitude and longitude swapped?");
        return (Place){.x = NAN};
    }
    return globe ? place : (Place){place.x / KILOMETRE, place.y / KILOMETRE, 0};
}

const char *positions_address(const Book *book, Form *form, Place place)
{
    if (book->problem->geometry != GEOMETRY_GLOBE || !(isnan(place.x) || (place.x == 0 && place.y == 0)))
        return "";
    const char *cells[PART_COUNT];
    for (int part = 0; part < PART_COUNT; part++)
        cells[part] = cell_text(form, form->address[part]);
    return address_join(&form->sheet.arena, cells);
}

int positions_add(Book *book, Form *form, Place place)
{
    Problem *problem = book->problem;
    const char *address = positions_address(book, form, place);
    if (*address && !problem->addresses) {
        int rows = book->stops.sheet.row_count + book->fleet.sheet.row_count;
        problem->addresses = ARENA_NEW(&problem->arena, const char *, rows);
        for (int i = 0; i < rows; i++)
            problem->addresses[i] = "";
    }
    if (*address)
        problem->addresses[problem->place_count] = draft_keep(&book->draft, address);
    problem->places[problem->place_count] = *address && form == &book->fleet ? (Place){.x = NAN} : place;
    return problem->place_count++;
}

bool positions_given(const Book *book, Form *form)
{
    Form trial = *form; /* takes the mistakes */
    bool given = !isnan(positions_read(book, &trial).x) ||
                 (form->by_address && *positions_address(book, &trial, (Place){.x = NAN}));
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

/* Kilometres are counted from somewhere in or near the area. Degrees huddle far from their origin, have
 * decimals, and lie on land. */
static bool look_like_degrees(const Problem *problem)
{
    Place low = {INFINITY, INFINITY, 0}, high = {-INFINITY, -INFINITY, 0};
    int count = 0, fine = 0, on_land = 0;
    for (int i = 0; i < problem->place_count; i++) {
        Place place = problem->places[i], swapped = {place.y, place.x, 0};
        bool failed_search = isnan(place.x) || (i >= problem->type_count && place.x == 0 && place.y == 0);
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
