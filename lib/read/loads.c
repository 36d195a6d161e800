/* Which of the stops' amounts go with which of the fleet's capacities. */
#include <stdlib.h>

#include "read/book.h"

typedef enum { LOAD_ANY, LOAD_MASS, LOAD_VOLUME, LOAD_COUNT } LoadKind;

static bool is_amount(const Column *column)
{
    return column->field == FIELD_DEMAND || column->field == FIELD_PICKUP;
}

static bool is_load(const Column *column)
{
    return is_amount(column) || column->field == FIELD_CAPACITY || column->field == FIELD_OVERLOAD_COST;
}

static bool has_counterpart(const Book *book, const Column *load)
{
    if (load->field != FIELD_CAPACITY)
        return form_find(&book->fleet, FIELD_CAPACITY, load->suffix) != NONE;
    return form_find(&book->stops, FIELD_DEMAND, load->suffix) != NONE ||
           form_find(&book->stops, FIELD_PICKUP, load->suffix) != NONE;
}

static bool is_single(const Book *book, const Form *form, int column)
{
    return is_load(&form->columns[column]) && form->filled[column] &&
           !has_counterpart(book, &form->columns[column]);
}

static Column load_column(Field field, const char *name)
{
    return (Column){(int)field, MEASURE_PLAIN, name, 1, .rank = RANK_GUESSED};
}

static bool is_spare(Form *form, int column)
{
    return form->columns[column].field == NONE && !form_is_renamed(form, column) &&
           field_fits(&form->sheet, column, load_column(FIELD_DEMAND, ""));
}

/* What is counted, as a stem that Crates, No. of crates and crate_count share. */
static const char *thing_in(Arena *arena, const char *key)
{
    const char *thing = "";
    for (char *rest = arena_string(arena, key), *word; (word = strsep(&rest, "_"));) {
        size_t length = strlen(word);
        if (!length || text_among(word, "max maximum total order no nr num number of count qty quantity"))
            continue;
        length -= length > 2 && word[length - 1] == 's';
        length -= length > 3 && word[length - 1] == 'e';
        thing = text_format(arena, "%s%.*s_", thing, (int)length, word);
    }
    return thing;
}

/* `Max crates` or `capacity_crates` in the fleet makes the stops' `Crates` a load. */
static void adopt_counted(Book *book)
{
    Form *stops = &book->stops, *fleet = &book->fleet;
    Arena *arena = &stops->sheet.arena;
    for (int limit = 0, tried = 0; limit < fleet->sheet.width && tried < 4 * MAX_LOADS; limit++) {
        const char *key = form_key(fleet, limit);
        bool capacity = fleet->columns[limit].field == FIELD_CAPACITY && is_single(book, fleet, limit);
        bool adds_up = !key_has_word(
            key, "height width length size speed temp temperature age floor level distance time wait");
        if (!capacity && !(key_has_word(key, "max maximum") && adds_up && is_spare(fleet, limit)))
            continue;
        const char *name = capacity ? fleet->columns[limit].suffix : field_load_name(arena, key);
        const char *thing = thing_in(arena, name);
        tried++;
        for (int i = 0; *thing && i < stops->sheet.width && form_find(stops, FIELD_DEMAND, name) == NONE; i++)
            if (text_is(thing_in(arena, form_key(stops, i)), thing) && is_spare(stops, i)) {
                form_assign(stops, i, load_column(FIELD_DEMAND, name));
                cells_find_decimal_mark(stops, i);
            }
        if (!capacity && *name && form_find(stops, FIELD_DEMAND, name) != NONE) {
            form_assign(fleet, limit, load_column(FIELD_CAPACITY, name));
            cells_find_decimal_mark(fleet, limit);
        }
    }
}

static LoadKind kind_of(Form *form, int column)
{
    const char *name = form->columns[column].suffix, *key = *name ? name : form_key(form, column);
    return key_has_word(key, "weight payload kg lb t tons tonnes g")             ? LOAD_MASS
           : key_has_word(key, "volume m3 l litres liters ft3 cuft gal gallons") ? LOAD_VOLUME
           : *name || key_has_word(key, "quantity qty")                          ? LOAD_COUNT
                                                                                 : LOAD_ANY;
}

static bool lacks_unit(const Column *load)
{
    return !*load->suffix || text_is(load->suffix, "volume");
}

static bool may_be_one(Arena *arena, const Column *one, const Column *other)
{
    return lacks_unit(one) || lacks_unit(other) ||
           text_is(thing_in(arena, one->suffix), thing_in(arena, other->suffix));
}

static void rename_load(Form *form, const char *old, const char *name)
{
    for (int i = 0; i < form->sheet.width; i++) {
        Column column = form->columns[i];
        if (is_load(&column) && text_is(column.suffix, old)) {
            column.suffix = name;
            column.rank += column.rank == 0; /* so that stderr tells of it */
            form_assign(form, i, column);
        }
    }
}

/* Whether a limit on mass, such as `payload`, is paired with a count, such as `quantity`. */
static bool is_mismatched(Book *book, int limit)
{
    int demand = form_find(&book->stops, FIELD_DEMAND, book->fleet.columns[limit].suffix);
    return demand != NONE && kind_of(&book->fleet, limit) == LOAD_MASS &&
           kind_of(&book->stops, demand) == LOAD_COUNT;
}

/* A load without a unit, such as `weight` or `capacity`, takes that of the only one that it could go with. */
static void lend_units(Book *book, bool same_kind)
{
    Form *stops = &book->stops, *fleet = &book->fleet;
    Arena *arena = &stops->sheet.arena;
    for (int limit = 0; limit < fleet->sheet.width; limit++) {
        if (fleet->columns[limit].field != FIELD_CAPACITY ||
            !(is_single(book, fleet, limit) || is_mismatched(book, limit)))
            continue;
        const Column *capacity = &fleet->columns[limit], *partner = NULL;
        LoadKind kind = kind_of(fleet, limit);
        bool several = false;
        for (int i = 0; i < stops->sheet.width; i++) {
            const Column *amount = &stops->columns[i];
            if (!is_amount(amount) || !is_single(book, stops, i) || !may_be_one(arena, amount, capacity) ||
                !(same_kind ? kind_of(stops, i) == kind : kind == LOAD_ANY || kind_of(stops, i) == LOAD_ANY))
                continue;
            several |= partner && !text_is(partner->suffix, amount->suffix);
            partner = amount;
        }
        if (partner && !several && lacks_unit(capacity) && *partner->suffix)
            rename_load(fleet, capacity->suffix, partner->suffix);
        else if (partner && !several)
            rename_load(stops, partner->suffix, capacity->suffix);
    }
}

/* Such as load_type or pickup_phone, which only start like a load. */
static void disown_texts(const Book *book, Form *form)
{
    for (int i = 0; i < form->sheet.width; i++) {
        Column load = form->columns[i];
        bool of_pickup =
            load.field == FIELD_PICKUP &&
            (book->has_pickups ||
             key_has_word(load.suffix, "lat latitude lon lng long longitude x y position coordinates "
                                       "location address window time service"));
        if (load.rank >= 0 && *load.suffix && is_single(book, form, i) &&
            (of_pickup || !field_fits(&form->sheet, i, load)))
            form_assign(form, i, OWN_COLUMN);
    }
}

/* A guessed load counts only if the other sheet has its counterpart. Beside a weight, a `quantity` is a count
 * of articles. */
static void refuse_singles(const Book *book, Form *form)
{
    bool any_pair = false;
    for (int i = 0; i < form->sheet.width; i++)
        any_pair |= is_load(&form->columns[i]) && has_counterpart(book, &form->columns[i]);
    for (int i = 0; i < form->sheet.width; i++) {
        Column load = form->columns[i];
        if (!is_single(book, form, i))
            continue;
        bool articles = any_pair && load.rank > 0 && key_has_word(form_key(form, i), "quantity qty");
        bool doubtful = load.field != FIELD_CAPACITY || kind_of(form, i) == LOAD_COUNT;
        if (articles || (load.rank >= RANK_GUESSED && doubtful)) {
            form_assign(form, i, OWN_COLUMN);
            i = -1; /* a column that it outranked may have taken its place */
        }
    }
    for (int i = 0; i < form->sheet.width; i++) {
        Column load = form->columns[i];
        bool capacity = load.field == FIELD_CAPACITY;
        if (is_single(book, form, i))
            form_refuse(form, i, "needs a column %s%s%.80s in the %s; name it with --column",
                        capacity ? "demand" : "capacity", *load.suffix ? "_" : "", load.suffix,
                        capacity ? "stops" : "fleet");
    }
}

static int by_name(const void *a, const void *b)
{
    return strcmp(*(const char *const *)a, *(const char *const *)b);
}

/* In the order of their names, so that the order of the columns changes nothing. */
static void name_loads(Book *book)
{
    Problem *problem = book->problem;
    for (int column = 0; column < book->fleet.sheet.width; column++)
        if (book->fleet.columns[column].field == FIELD_CAPACITY)
            problem->load_names[problem->load_count++] =
                draft_keep(&book->draft, book->fleet.columns[column].suffix);
    qsort(problem->load_names, (size_t)problem->load_count, sizeof *problem->load_names, by_name);
    for (int load = 0; load < problem->load_count; load++) {
        book->demands[load] = form_find(&book->stops, FIELD_DEMAND, problem->load_names[load]);
        book->pickups[load] = form_find(&book->stops, FIELD_PICKUP, problem->load_names[load]);
        book->capacities[load] = form_find(&book->fleet, FIELD_CAPACITY, problem->load_names[load]);
        book->overloads[load] = form_find(&book->fleet, FIELD_OVERLOAD_COST, problem->load_names[load]);
    }
}

static bool check_count(Form *form, Field field, int most)
{
    int count = 0;
    for (int i = 0; i < form->sheet.width; i++)
        count += form->columns[i].field == (int)field;
    return count <= most || mistakes_add(&form->mistakes, form->sheet.header_line,
                                         "more than the limit of %d loads", MAX_LOADS);
}

void loads_pair(Book *book)
{
    enum { MAX_CANDIDATES = 8 * MAX_LOADS }; /* pairing takes time by a power of their number */
    if (!check_count(&book->stops, FIELD_DEMAND, MAX_CANDIDATES) ||
        !check_count(&book->stops, FIELD_PICKUP, MAX_CANDIDATES) ||
        !check_count(&book->fleet, FIELD_CAPACITY, MAX_CANDIDATES))
        return;
    disown_texts(book, &book->stops);
    disown_texts(book, &book->fleet);
    adopt_counted(book);
    lend_units(book, true);
    lend_units(book, false);
    refuse_singles(book, &book->stops);
    refuse_singles(book, &book->fleet);
    if (check_count(&book->fleet, FIELD_CAPACITY, MAX_LOADS))
        name_loads(book);
}
