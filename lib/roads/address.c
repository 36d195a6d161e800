#include "roads/address.h"

#include <ctype.h>
#include <stdlib.h>
#include <utf8proc.h>

#include "base/decimal.h"
#include "base/numbers.h"
#include "base/text.h"

/* In metres. A house and the shops in it often have the same address at slightly different points. */
static const double SAME_PLACE = 150;
/* How far from its label a named place may reach. */
static const double REACHES[] = {[FEATURE_CITY] = 15000,
                                 [FEATURE_TOWN] = 6000,
                                 [FEATURE_DISTRICT] = 3000,
                                 [FEATURE_VILLAGE] = 3000,
                                 [FEATURE_HAMLET] = 1500};

enum { MAX_WORDS = 40, LONGEST_NAME = 8 /* words */ };

/* Words that tell nothing about which house is meant, beside those of one or two letters. */
static const char FILLERS[] =
    "apt apartment flat floor unit suite room door rear back front entrance left right ground top basement "
    "sal stuen etage etg stock links rechts hinterhaus etasje bus andar esq dto esquerdo direito piso planta "
    "izq dcha izquierda derecha puerta piano scala cedex "
    "united kingdom states usa england scotland wales ireland canada australia new zealand denmark danmark "
    "sweden sverige norway norge finland suomi germany deutschland austria osterreich switzerland schweiz "
    "suisse the netherlands nederland belgium belgie belgique france spain espana portugal italy italia poland "
    "polska czechia cesko brazil brasil mexico india";

/* A run of letters, or one of digits. */
typedef struct {
    const char *text;
    char joint; /* to the word before: ',' at the start of a part, '-', ' ', or 0 if they touch */
} Word;

typedef struct {
    Arena *arena;
    Word items[MAX_WORDS + 1]; /* the last is empty, and starts a part */
    int count;
} Words;

/* The letters that Unicode does not take apart into a plain one and a mark. */
static const char *plain_letter(utf8proc_int32_t letter)
{
    static const struct {
        utf8proc_int32_t letter;
        const char *plain;
    } LETTERS[] = {{U'ø', "o"}, {U'æ', "ae"}, {U'œ', "oe"}, {U'ł', "l"}, {U'đ', "d"},
                   {U'ð', "d"}, {U'ı', "i"},  {U'ħ', "h"},  {U'þ', "th"}};
    for (int i = 0; i < COUNT_OF(LETTERS); i++)
        if (LETTERS[i].letter == letter)
            return LETTERS[i].plain;
    return NULL;
}

static char joint_after(char joint, utf8proc_int32_t mark)
{
    if (joint == ',' || mark == ',' || mark == ';' || mark == '\n' || mark == '(' || mark == ')')
        return ',';
    return joint == '-' || mark == '-' || mark == '/' || mark == U'–' ? '-' : ' ';
}

/* There are none if the text is not UTF-8, or has too many. */
static Words split(Arena *arena, const char *text)
{
    Words words = {.arena = arena};
    utf8proc_uint8_t *folded = NULL;
    utf8proc_ssize_t size = utf8proc_map((const utf8proc_uint8_t *)text, 0, &folded,
                                         UTF8PROC_NULLTERM | UTF8PROC_DECOMPOSE | UTF8PROC_COMPAT |
                                             UTF8PROC_CASEFOLD | UTF8PROC_STRIPMARK | UTF8PROC_IGNORE);
    char *to = ARENA_NEW(arena, char, 2 * MAX(size, 0) + 2), joint = ',';
    for (utf8proc_ssize_t at = 0, width; at < size && words.count <= MAX_WORDS; at += width) {
        utf8proc_int32_t code;
        width = utf8proc_iterate(folded + at, size - at, &code);
        bool digit = code >= '0' && code <= '9';
        utf8proc_category_t category = utf8proc_category(code);
        if (!digit && (category < UTF8PROC_CATEGORY_LU || category > UTF8PROC_CATEGORY_ND)) {
            joint = joint_after(joint, code);
            continue;
        }
        if (joint || digit != is_digit(to[-1]))
            words.items[words.count++] = (Word){++to, joint};
        joint = 0;
        to = plain_letter(code) ? stpcpy(to, plain_letter(code)) : mempcpy(to, folded + at, (size_t)width);
    }
    free(folded);
    words.count *= words.count <= MAX_WORDS;
    words.items[words.count] = (Word){"", ','};
    return words;
}

static bool is_number(const Words *words, int at)
{
    return is_digit(*words->items[at].text);
}

/* Of the words from `first` up to `end`. A dash keeps two numbers apart. */
static const char *key_of(const Words *words, int first, int end)
{
    static const char *const ENDINGS[][2] = {{"street", "st"},     {"strasse", "str"}, {"road", "rd"},
                                             {"avenue", "ave"},    {"drive", "dr"},    {"lane", "ln"},
                                             {"boulevard", "blvd"}};
    size_t size = 1;
    for (int i = first; i < end; i++)
        size += strlen(words->items[i].text) + 1;
    char *key = ARENA_NEW(words->arena, char, size), *to = key;
    for (int i = first; i < end; i++)
        to = stpcpy(stpcpy(to, i > first && is_number(words, i - 1) && is_number(words, i) ? "-" : ""),
                    words->items[i].text);
    for (int i = 0; i < COUNT_OF(ENDINGS); i++) {
        size_t length = strlen(ENDINGS[i][0]);
        if ((size_t)(to - key) > length && text_is(to - length, ENDINGS[i][0]))
            to = stpcpy(to - length, ENDINGS[i][1]);
    }
    return key;
}

const char *address_key(Arena *arena, const char *text)
{
    Words words = split(arena, text);
    return key_of(&words, 0, words.count);
}

static int compare_address(const Map *map, const Address *address, const char *street, const char *number)
{
    int order = strcmp(map_text(map, address->street), street);
    return order ? order : strcmp(map_text(map, address->number), number);
}

static int by_street(const void *left, const void *right, void *map)
{
    const Address *a = left, *b = right;
    int order = compare_address(map, a, map_text(map, b->street), map_text(map, b->number));
    return order                          ? order
           : a->is_tenant != b->is_tenant ? a->is_tenant - b->is_tenant
           : a->point.x != b->point.x     ? COMPARE(a->point.x, b->point.x)
                                          : COMPARE(a->point.y, b->point.y);
}

static int by_key(const void *a, const void *b, void *map)
{
    return strcmp(map_text(map, ((const Label *)a)->key), map_text(map, ((const Label *)b)->key));
}

void address_sort(Map *map)
{
    if (map->addresses.count)
        qsort_r(map->addresses.items, (size_t)map->addresses.count, sizeof(Address), by_street, map);
    if (map->labels.count)
        qsort_r(map->labels.items, (size_t)map->labels.count, sizeof(Label), by_key, map);
}

/* The further a search came, the more its failure tells. */
typedef enum { NO_STREET, NO_NUMBER, ELSEWHERE, BY_NUMBER, BY_REGION, BY_TOWN, BY_POSTCODE } Fit;

typedef struct {
    const Map *map;
    Words words;
    Fit fit;
    const Address *found; /* the first that fits best */
    bool several;
} Search;

/* With or without the dash, or without the part after it. */
static bool is_postcode(const char *key, const char *postcode)
{
    for (; *key; key++, postcode++) {
        key += *key == '-';
        postcode += *postcode == '-';
        if (*key != *postcode)
            return false;
    }
    return !*postcode || *postcode == '-';
}

static bool lies_in(const Map *map, const Address *address, const char *key)
{
    const char *town = map_text(map, address->town);
    if (strlen(key) > 3 && strncmp(town, key, strlen(key)) == 0 && strlen(town) <= strlen(key) + 2)
        return true; /* as København does for København NV */
    int at;
    BISECT(at, map->labels.count, strcmp(map_text(map, map->labels.items[at].key), key) < 0);
    for (; at < map->labels.count && text_is(map_text(map, map->labels.items[at].key), key); at++) {
        const Label *label = &map->labels.items[at];
        /* An address that names its own town may lie in a city too, or in a district, but in no other town.
         */
        if ((!*town || (label->kind != FEATURE_TOWN && label->kind != FEATURE_VILLAGE)) &&
            points_apart(label->point, address->point) < REACHES[label->kind])
            return true;
    }
    return false;
}

/* Whether the street's name goes on at that word, as "Mill Road" does in "5 Mill Road East, 4100". */
static bool name_goes_on(const Search *search, const Address *address, int at)
{
    const Words *words = &search->words;
    if (words->items[at].joint == ',' || is_number(words, at) || !words->items[at + 1].joint ||
        text_among(words->items[at].text, FILLERS))
        return false;
    for (int end = at + 1; end <= MIN(words->count, at + LONGEST_NAME); end++) {
        const char *key = key_of(words, at, end);
        if (text_is(key, map_text(search->map, address->town)) || lies_in(search->map, address, key))
            return false;
    }
    return true;
}

/* By the words round the street and number, which are those from `first` up to `end`. */
static Fit fit_of(const Search *search, const Address *address, int first, int end)
{
    const Words *words = &search->words;
    const char *postcode = map_text(search->map, address->postcode);
    bool other_postcode = false, other_name = false;
    Fit fit = BY_NUMBER;
    for (int i = first ? 0 : end; i < words->count; i = i + 1 == first ? end : i + 1) {
        for (int last = i; last < MIN(i < first ? first : words->count, i + LONGEST_NAME); last++) {
            const char *key = key_of(words, i, last + 1);
            if (*postcode && is_postcode(key, postcode))
                return BY_POSTCODE;
            if (text_is(key, map_text(search->map, address->town)))
                fit = BY_TOWN;
            else if (fit < BY_REGION && lies_in(search->map, address, key))
                fit = BY_REGION;
        }
        const Word *word = &words->items[i];
        if (is_number(words, i))
            other_postcode |= is_digit(*postcode) ? strlen(word->text) >= 4 : *postcode && !word->joint;
        else
            other_name |= i >= end && strlen(word->text) > 2 && !text_among(word->text, FILLERS);
    }
    bool map_knows_towns = address->town || search->map->labels.count;
    return other_postcode || (fit == BY_NUMBER && other_name && map_knows_towns) ? ELSEWHERE : fit;
}

static int after_number_sign(const Words *words, int at)
{
    return at + (at < words->count && text_among(words->items[at].text, "no nr n num number"));
}

/* The street and number are the words from `first` up to `end`. */
static void try_address(Search *search, const char *street, const char *number, int first, int end)
{
    const Map *map = search->map;
    const Address *all = map->addresses.items;
    bool number_first = is_number(&search->words, after_number_sign(&search->words, first));
    int at;
    BISECT(at, map->addresses.count, compare_address(map, &all[at], street, number) < 0);
    for (int i = MAX(at - 1, 0); i <= at && i < map->addresses.count; i++)
        if (search->fit < NO_NUMBER && text_is(map_text(map, all[i].street), street))
            search->fit = NO_NUMBER;
    for (; *number && at < map->addresses.count && !compare_address(map, &all[at], street, number); at++) {
        Fit fit = number_first && name_goes_on(search, &all[at], end) ? ELSEWHERE
                                                                      : fit_of(search, &all[at], first, end);
        if (fit > search->fit)
            *search = (Search){map, search->words, fit, &all[at], false};
        else if (fit == search->fit)
            search->several |= points_apart(search->found->point, all[at].point) > SAME_PLACE;
    }
}

/* The end of the house number that starts there, as 12, 12 B, 12 bis or 12-14; `first` if none does. */
static int number_end(const Words *words, int first)
{
    int end = first + is_number(words, first);
    for (; end > first && words->items[end].joint != ','; end++) {
        const Word *word = &words->items[end];
        bool suffix = !is_number(words, end) && is_number(words, end - 1) &&
                      (!word->text[1] || text_among(word->text, "bis ter"));
        if (!suffix && word->joint && !(word->joint == '-' && is_number(words, end)))
            break;
    }
    return end;
}

/* A street and its number start a part of the address, so that "Old Mill Road" is never "Mill Road". */
static void try_part(Search *search, int first)
{
    const Words *words = &search->words;
    int number = after_number_sign(words, first), number_ends = number_end(words, number);
    for (int end = first + 1; end <= words->count && (end == first + 1 || words->items[end - 1].joint != ',');
         end++) {
        int after = after_number_sign(words, end), after_ends = number_end(words, after);
        if (after_ends > after || words->items[end].joint == ',')
            try_address(search, key_of(words, first, end), key_of(words, after, after_ends), first,
                        after_ends);
    }
    /* A letter after the number may be the first word of the street, as in "5 H C Andersens Boulevard". */
    for (int street = number + 1; street <= number_ends; street++) {
        if (street < number_ends && words->items[street].joint != ' ')
            continue;
        for (int end = street + 1;
             end <= words->count && (end == street + 1 || words->items[end - 1].joint != ','); end++)
            if (words->items[end].joint == ',' || is_number(words, end) ||
                strlen(words->items[end].text) > 2 ||
                !words->items[end + 1].joint) /* a lone N or SW belongs to the street's name */
                try_address(search, key_of(words, street, end), key_of(words, number, street), first, end);
    }
}

const char *address_find(const Map *map, const char *text, Point *point)
{
    Arena arena = {0};
    Search search = {map, split(&arena, text), .fit = NO_STREET};
    for (int first = 0; first < search.words.count; first++)
        if (search.words.items[first].joint == ',')
            try_part(&search, first);
    arena_free(&arena);
    if (search.fit >= BY_NUMBER)
        *point = search.found->point;
    return !map->addresses.count     ? "the map has no addresses"
           : search.fit == NO_STREET ? "the map has no address in such a street"
           : search.fit == NO_NUMBER ? "the map has the street, but not that house number"
           : search.fit == ELSEWHERE ? "the map has that house only under another postcode or town"
           : search.several          ? "several places match; add the postcode or town"
                                     : NULL;
}
