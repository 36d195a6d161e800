#include "read/json.h"

#include "base/decimal.h"
#include "read/typed.h"

enum { MAX_NOTES = 20 };

static const char *const KIND_NAMES[] = {"null",   "true or false", "a number",      "text",
                                         "a list", "an object",     "a list of rows"};

bool value_blame(Json *json, const Value *value)
{
    if (strncmp(json->error->message, "line ", 5) == 0)
        return false;
    return error_within(json->error, "line %d: %.80s", value->line, value->key);
}

bool value_fail(Json *json, const Value *value, const char *format, ...)
{
    char why[512];
    FORMAT_ARGUMENTS(why, format);
    return error_input(json->error, "line %d: %.80s: %s", value->line, value->key, why);
}

const Value *value_at(const Value *object, const char *key)
{
    for (const Value *member = value_first(object); member; member = member->next)
        if (text_is(member->key, key))
            return member->kind == VALUE_NULL ? NULL : member;
    return NULL;
}

const Value *value_as(Json *json, const Value *value, ValueKind kind)
{
    if (!value || value->kind == kind)
        return value;
    if (value->kind == VALUE_TEXT)
        value_fail(json, value, "expected %s, not the text \"%.40s\"", KIND_NAMES[kind], value->text);
    else
        value_fail(json, value, "expected %s, not %s", KIND_NAMES[kind], KIND_NAMES[value->kind]);
    return NULL;
}

const char *value_text(Json *json, const Value *value, const char *fallback)
{
    return value_as(json, value, VALUE_TEXT) ? value->text : fallback;
}

bool value_flag(Json *json, const Value *value)
{
    int yes = value && value->kind == VALUE_TEXT ? typed_yes(text_fold(&json->arena, value->text)) : NONE;
    return yes != NONE ? yes : value_as(json, value, VALUE_FLAG) && text_is(value->text, "true");
}

double value_signed(Json *json, const Value *value, double fallback)
{
    double number = 0;
    if (!value_as(json, value, VALUE_NUMBER))
        return fallback;
    decimal_scan(value->text, &number);
    if (fabs(number) <= MAX_MAGNITUDE)
        return number;
    value_fail(json, value, "%.40s is above the limit of 1e12", value->text);
    return fallback;
}

double value_amount(Json *json, const Value *value, double fallback)
{
    double number = value_signed(json, value, NAN);
    if (number < 0)
        value_fail(json, value, "%.40s is negative", value->text);
    return number >= 0 ? number : fallback;
}

int value_whole(Json *json, const Value *value, int low, int high, int fallback)
{
    double number = value_signed(json, value, NAN);
    if (number >= low && number <= high && number == floor(number))
        return (int)number;
    if (!isnan(number))
        value_fail(json, value, "%.40s is not a whole number from %d to %d", value->text, low, high);
    return fallback;
}

const char *value_id(Json *json, const Value *value)
{
    if (value && value->kind == VALUE_TEXT && *value->text)
        return value->text;
    if (!value_as(json, value, VALUE_NUMBER))
        return NULL;
    if (!value->text[strspn(value->text, "0123456789")]) /* of any length: a double would round it */
        return value->text;
    double number = strtod(value->text, NULL);
    if (number >= 0 && number < 0x1p53 && number == floor(number))
        return text_format(&json->arena, "%.0f", fabs(number));
    value_fail(json, value, "%.40s is negative or not whole", value->text);
    return NULL;
}

Place value_position(Json *json, const Value *value)
{
    if (value_as(json, value, VALUE_LIST) && value->count >= 2) /* an altitude may follow */
        return (Place){value_signed(json, value->first, 0), value_signed(json, value->first->next, 0), 0};
    if (value)
        value_fail(json, value, "expected [longitude, latitude]");
    return (Place){NAN, 0, 0};
}

static int find_key(const char *const *keys, const char *key)
{
    for (int i = 0; keys[i]; i++) {
        size_t same = 0;
        while (key[same] && key[same] == keys[i][same])
            same++;
        if (key[same] ? keys[i][same] == '*' : !keys[i][same])
            return i;
    }
    return NONE;
}

static bool check_unknown(Json *json, const Value *member, const char *const *keys, const Value **members)
{
    const char *folded = text_fold(&json->arena, member->key);
    for (int i = 0; keys[i] && !json->allows_slips; i++)
        if (!members[i] && !strchr(keys[i], '*') &&
            (text_is(folded, keys[i]) || text_is_slip(folded, keys[i])))
            return value_fail(json, member, "unknown key; did you mean \"%s\"?", keys[i]);
    if (!json->allows_slips && text_among(folded, "pickup_lat pickup_lon pickup_x pickup_y pickup_location"))
        return value_fail(json, member, "a pickup with its delivery goes under \"shipments\"");
    int count = json->ignored.count;
    if (names_add(&json->ignored, member->key, count) == count && count < MAX_NOTES)
        note("line %d: the unknown key \"%.80s\" is ignored", member->line, member->key);
    return true;
}

bool value_members(Json *json, const Value *object, const char *const *keys, const Value **members)
{
    bool unknown = false;
    object = value_as(json, object, VALUE_OBJECT);
    for (int i = 0; keys[i]; i++)
        members[i] = NULL;
    for (const Value *member = value_first(object); member; member = member->next) {
        int found = find_key(keys, member->key);
        unknown |= found == NONE;
        if (found == NONE || strchr(keys[found], '*'))
            continue;
        if (members[found])
            return value_fail(json, member, "the key is repeated");
        members[found] = member;
    }
    for (const Value *member = value_first(unknown ? object : NULL); member; member = member->next)
        if (find_key(keys, member->key) == NONE && !check_unknown(json, member, keys, members))
            return false;
    for (int i = 0; keys[i]; i++)
        if (members[i] && members[i]->kind == VALUE_NULL)
            members[i] = NULL;
    return !json->error->status;
}
