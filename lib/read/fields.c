#include "read/fields.h"

#include <ctype.h>

#include "base/decimal.h"
#include "read/vocabulary.h"

enum { MAX_HEADER = 200 }; /* a longer one is the user's own */

char *field_key(Arena *arena, const char *header)
{
    char spaced[2 * MAX_HEADER + 1], *to = spaced;
    size_t length = strlen(header);
    for (size_t i = 0; i < length && length <= MAX_HEADER; i++) {
        if (i && islower((unsigned char)header[i - 1]) && isupper((unsigned char)header[i]) &&
            (!header[i + 1] || !header[strcspn(header, " _-")] || islower((unsigned char)header[i + 1])))
            *to++ = ' ';
        *to++ = header[i];
    }
    *to = '\0';
    char *key = to = text_fold(arena, spaced);
    for (const char *at = key; *at; at++) {
        if (isalnum((unsigned char)*at) || !isascii(*at))
            *to++ = *at;
        else if (to > key && to[-1] != '_')
            *to++ = '_';
    }
    to[-(to > key && to[-1] == '_')] = '\0';
    return key;
}

bool key_has_word(const char *key, const char *words)
{
    for (const char *end; *key; key = end + (*end != '\0')) {
        end = strchrnul(key, '_');
        if (text_piece_among(key, (size_t)(end - key), words))
            return true;
    }
    return false;
}

/* Takes the digit out of window2_start or time_from_2. Returns it, or "" for the first window. */
static const char *take_number(Arena *arena, char *key)
{
    char *digit = strpbrk(key, "123456789");
    if (!digit || is_digit(digit[1]))
        return "";
    const char *number = *digit == '1' ? "" : arena_text(arena, digit, 1);
    COPY(digit - (digit > key && digit[-1] == '_'), digit + 1, strlen(digit));
    return number;
}

/* The words of the key after the name, or NULL if it does not start so. Underscores do not count. */
static const char *after_name(const char *key, const char *name)
{
    for (; *name && *name != ' '; name++) {
        key += *key == '_';
        if (*name != '_' && *key++ != *name)
            return NULL;
    }
    return !*key ? key : *key == '_' ? key + 1 : NULL;
}

/* The key without those of the words, which spaces separate, that it starts with. */
static const char *without_leading(const char *key, const char *words)
{
    for (size_t length; *key && text_piece_among(key, length = strcspn(key, "_"), words);)
        key += length + (key[length] != '\0');
    return key;
}

const char *field_load_name(Arena *arena, const char *words)
{
    static const char *const SPELLINGS[] = {"kg kgs kilo kilos kilograms", "lb lbs pounds", "m3 cbm"};
    const char *name = without_leading(words, "max maximum total load weight volume in");
    for (int i = 0; i < COUNT_OF(SPELLINGS); i++)
        if (text_among(name, SPELLINGS[i]))
            return arena_text(arena, SPELLINGS[i], 2);
    return !*name && key_has_word(words, "volume") ? "volume" : arena_string(arena, name);
}

static bool cell_fits(const char *text, Column meaning)
{
    TypedNumber number;
    bool numeric = typed_number(text, &number) && !strpbrk(number.unit, "-:/") && *number.unit != '.';
    size_t date = typed_date_length(text);
    if (meaning.field == FIELD_DATE)
        return typed_date(text, &(TypedDate){0});
    if (meaning.field == FIELD_WEEKDAYS)
        return typed_weekdays(text);
    if (meaning.field == FIELD_POSITION || meaning.field == FIELD_PICKUP_POSITION)
        return typed_position(text, false, &(Place){0});
    if (meaning.field == FIELD_AVAILABLE)
        return typed_available(text) != NONE;
    if (field_is_range(meaning.field))
        return typed_range(text + date + (date > 0), 0, &(Window){0});
    if (meaning.measure == MEASURE_CLOCK)
        return (numeric && meaning.unit_stated) || !isnan(typed_clock(text + date + (date > 0)));
    if (meaning.measure == MEASURE_TIME && !isnan(typed_clock(text)))
        return true;
    if (meaning.measure == MEASURE_DEGREES && !isnan(typed_degrees(text, field_axis(meaning.field))))
        return true;
    return numeric || meaning.measure == MEASURE_TEXT ||
           (meaning.field == FIELD_PRIORITY && typed_priority(text) != NONE);
}

bool field_fits(Sheet *sheet, int column, Column meaning)
{
    enum { SAMPLE = 100 };
    int filled = 0, fitting = 0;
    for (int row = 0; row < sheet->row_count && filled < SAMPLE; row++) {
        const char *cell = sheet_cell(sheet, row, column);
        filled += *cell != '\0';
        fitting += *cell && cell_fits(text_fold(&sheet->arena, cell), meaning);
    }
    return fitting > 0 && 2 * fitting >= filled;
}

typedef struct {
    Arena *arena;
    SheetKind kind;
    const char *bracketed; /* the key of what the header has in brackets, or "" */
    Sheet *sheet;          /* NULL where only the header counts */
    int column;            /* whose cells may be asked, or NONE */
} Question;

static bool borne_out(const Question *question, Column meaning)
{
    return question->column != NONE && field_fits(question->sheet, question->column, meaning);
}

/* Reads what follows the name: nothing, a unit, or the name of a load or a cost. False if it is none of them.
 */
static bool take_rest(const Question *question, Family family, const char *name, const char *rest,
                      Column *column)
{
    const char *word = without_leading(rest, column->measure == MEASURE_CLOCK ? "time in" : "in");
    double unit = typed_unit(column->measure, word);
    if (column->measure == MEASURE_CLOCK && (unit > 0 || (*rest && !*word)))
        return true;
    unit = column->measure == MEASURE_CLOCK ? typed_unit(MEASURE_TIME, word) : unit;
    if (unit > 0) {
        column->unit = column->measure == MEASURE_MONEY ? column->unit : unit;
        column->unit_stated = true;
    } else if (family == LOAD) {
        bool volume = memmem(name, strcspn(name, " "), "volume", strlen("volume"));
        column->suffix = field_load_name(question->arena, volume && !*rest ? "volume" : rest);
    } else if (family == NAMED) {
        column->suffix = rest;
    } else if (*rest && column->measure == MEASURE_TEXT) { /* a remark, as in Skills (all needed) */
        column->rank += RANK_GUESSED;
        return text_is(rest, question->bracketed);
    } else if (*rest) {
        column->unit = 0;
        column->rank = RANK_BAD_UNIT;
        return text_is(rest, question->bracketed) || typed_is_unit(word);
    }
    return true;
}

static Column surer(Column one, Column other)
{
    return other.field != NONE && (one.field == NONE || other.rank < one.rank) ? other : one;
}

static Column match_entry(const Question *question, int entry, const char *whole_key)
{
    Family family = FIELDS[entry].family;
    char *key = arena_string(question->arena, whole_key);
    const char *number = family == NUMBERED ? take_number(question->arena, key) : "";
    Column best = OWN_COLUMN;
    int rank = 0;
    for (const char *marks = FIELDS[entry].names; marks; marks = strchr(marks, ' '), rank++) {
        marks += *marks == ' ';
        const char *name = marks + strspn(marks, NAME_MARKS), *rest = after_name(key, name);
        Column column = {(int)FIELDS[entry].field, FIELDS[entry].measure, number,
                         name > marks && name[-1] == '+' ? 0 : FIELDS[entry].unit,
                         .rank = rank + (strchr("~?#", *marks) ? RANK_GUESSED : 0)};
        if (rest && take_rest(question, family, name, rest, &column) &&
            (*marks != '?' || borne_out(question, column)) &&
            (*marks != '#' || borne_out(question, (Column){.field = NONE, .measure = MEASURE_PLAIN})))
            best = surer(best, column);
    }
    return best;
}

static Column match_key(const Question *question, const char *key)
{
    Column best = OWN_COLUMN;
    for (int entry = 0; entry < FIELD_ROWS && (best.field == NONE || best.rank >= RANK_BAD_UNIT); entry++)
        if (FIELDS[entry].sheets & (int)question->kind)
            best = surer(best, match_entry(question, entry, key));
    return best;
}

/* `key` is the header's, less some words. A window is a rule even if its cells make no sense to us. */
static Column match_shortened(const Question *question, const char *key)
{
    Column column = match_key(question, key);
    if (column.field == FIELD_DATE) /* that of an order is not that of its delivery */
        return OWN_COLUMN;
    column.rank += RANK_GUESSED;
    bool numeric = column.measure >= MEASURE_PLAIN && question->column != NONE && question->sheet->row_count;
    return numeric && !borne_out(question, column) ? OWN_COLUMN : column;
}

/* Such as CLIENT_LATITUDE, Total weight (kg), skills_required or latitudes. */
static Column match_qualified(const Question *question, const char *key)
{
    const char *words = question->kind == SHEET_FLEET ? FLEET_WORDS : STOP_WORDS;
    Column best = OWN_COLUMN;
    /* "Delivery duration" could be the drive there, so it is not shortened to `duration`, the service time.
     */
    for (const char *at = key; !after_name(at, "duration");) {
        size_t length = strlen(at), first = strcspn(at, "_");
        const char *last = strrchr(at, '_');
        if (at > key)
            best = surer(best, match_shortened(question, at));
        /* `order_total` and `orders` are no ids, and `ms` is not the plural of `m`. */
        Column front = last && text_among(last + 1, words)
                           ? match_shortened(question, arena_text(question->arena, at, (size_t)(last - at)))
                           : OWN_COLUMN;
        best = front.field == FIELD_ID || front.field == FIELD_VEHICLE ? best : surer(best, front);
        Column single = length > 1 && at[length - 1] == 's'
                            ? match_shortened(question, arena_text(question->arena, at, length - 1))
                            : OWN_COLUMN;
        best = single.measure == MEASURE_TEXT || single.unit_stated ? best : surer(best, single);
        if (!at[first] || !text_piece_among(at, first, words))
            break;
        at += first + 1;
    }
    return best;
}

/* By one word that gives the meaning away, such as `latitude`, whatever the other words are. */
static Column match_loosely(const Question *question, const char *key)
{
    bool stops = question->kind == SHEET_STOPS;
    const char *ours = key_has_word(key, "lat lats latitude latitudes latitud breitengrad") ? "lat" : NULL;
    if (key_has_word(key, "lon lons lng long longitude longitudes longitud l\xc3\xa4ngengrad"))
        ours = ours ? "position" : "lon";
    if (key_has_word(key, stops ? "pickup pick origin source start from depot warehouse hub driver vehicle"
                                : "end finish dest destination to"))
        return OWN_COLUMN;
    const char *capacity = question->kind != SHEET_FLEET ? NULL : strstr(key, "_capacity"),
               *last = strrchr(key, '_');
    if (capacity && !key_has_word(key, "fuel tank battery engine remaining used"))
        ours = text_format(question->arena, "capacity_%.*s%s", (int)(capacity - key), key,
                           capacity + strlen("_capacity"));
    else if (!ours && last && text_is(last, "_id") && !key_has_word(key, "route trip zone product item"))
        ours = "id";
    Column column = ours ? match_shortened(question, ours) : OWN_COLUMN;
    column.rank = RANK_LOOSE;
    return column;
}

/* Our name for the key, with the unit that is among its words; or NULL if it is not worded so. */
static const char *reworded(const Question *question, const Wording *wording, const char *key)
{
    if (!key_has_word(key, wording->needs[0]) || !key_has_word(key, wording->needs[1]))
        return NULL;
    const char *whose = question->kind == SHEET_FLEET ? FLEET_WORDS : STOP_WORDS, *unit = "";
    Measure measure = match_key(question, wording->ours).measure;
    for (char *rest = arena_string(question->arena, key), *word; (word = strsep(&rest, "_"));) {
        if (!text_among(word, wording->needs[0]) && !text_among(word, wording->needs[1]) &&
            !text_among(word, wording->beside) && !text_among(word, whose))
            return NULL;
        if (typed_unit(measure == MEASURE_CLOCK ? MEASURE_TIME : measure, word) > 0)
            unit = word;
    }
    return *unit ? text_format(question->arena, "%s_%s", wording->ours, unit) : wording->ours;
}

/* Such as start_window or max_route_km. A length of time must be a number, as visit_time may be a clock's. */
static Column match_wording(const Question *question, const char *key)
{
    for (const Wording *wording = WORDINGS; wording < WORDINGS + WORDING_ROWS; wording++) {
        const char *ours = wording->sheets & (int)question->kind ? reworded(question, wording, key) : NULL;
        if (!ours)
            continue;
        Column column = match_key(question, ours), number = {.field = NONE, .measure = MEASURE_PLAIN};
        bool of_window = text_among("window", wording->needs[1]); /* a rule, whatever its cells */
        column.rank = RANK_LOOSE;
        if (of_window || borne_out(question, column.measure == MEASURE_CLOCK ? column : number))
            return column;
    }
    return OWN_COLUMN;
}

static Question question_about(Arena *arena, SheetKind kind, const char *header)
{
    const char *bracket = strpbrk(header, "([");
    return (Question){arena, kind, bracket ? field_key(arena, bracket) : "", NULL, NONE};
}

Column field_named(Arena *arena, SheetKind kind, const char *header)
{
    Question question = question_about(arena, kind, header);
    return match_key(&question, field_key(arena, header));
}

Column field_guess(Sheet *sheet, SheetKind kind, const char *header, int column)
{
    if (is_digit(header[*header == '-'])) /* most cells that are tried as headers are numbers */
        return OWN_COLUMN;
    Question question = question_about(&sheet->arena, kind, header);
    question.sheet = sheet;
    question.column = column;
    const char *key = field_key(&sheet->arena, header);
    Column named = match_key(&question, key);
    if (kind == SHEET_PLAN)
        return named.rank < RANK_GUESSED ? named : OWN_COLUMN;
    if (named.field != NONE && named.rank < RANK_BAD_UNIT)
        return named;
    Column guess = surer(named, match_qualified(&question, key));
    bool odd_unit = guess.field != NONE && guess.measure == MEASURE_DEGREES && guess.unit == 0;
    return odd_unit ? guess
                    : surer(surer(guess, match_wording(&question, key)), match_loosely(&question, key));
}

static const char *first_name(Arena *arena, int entry)
{
    const char *name = FIELDS[entry].names + strspn(FIELDS[entry].names, NAME_MARKS);
    return arena_text(arena, name, strcspn(name, " "));
}

Column field_slip(Arena *arena, SheetKind kind, const char *header, int *from)
{
    while (*from < FIELD_ROWS) {
        int entry = (*from)++;
        if (!(FIELDS[entry].sheets & (int)kind) || !isalpha(*FIELDS[entry].names))
            continue;
        char *key = field_key(arena, header), *tail = strrchr(key, '_');
        const char *name = first_name(arena, entry);
        const char *suffix = FIELDS[entry].family == NUMBERED ? take_number(arena, key) : "";
        if (FIELDS[entry].family != ALONE && !*suffix && tail && *tail && !text_is_slip(key, name)) {
            *tail = '\0';
            suffix = FIELDS[entry].family == NUMBERED ? NULL : tail + 1;
        }
        if (suffix && text_is_slip(key, name))
            return (Column){.field = (int)FIELDS[entry].field, .suffix = suffix};
    }
    return OWN_COLUMN;
}

const char *field_name(Arena *arena, Column column)
{
    int entry = 0;
    while ((int)FIELDS[entry].field != column.field)
        entry++;
    return text_format(arena, "%s%s%s", first_name(arena, entry), *column.suffix ? "_" : "", column.suffix);
}
