#include "read/addresses.h"

#include "read/fields.h"
#include "read/text.h"

int address_part(Arena *arena, const char *header, int *rank)
{
    static const struct {
        AddressPart part;
        const char *keys;
    } HEADERS[] = {
        {PART_ADDRESS, "address delivery_address depot_address start_address"},
        {PART_ADDRESS,
         "full_address street_address shipping_address customer_address stop_address home_address "
         "address1 address_1 address_line1 address_line_1 addr adresse adres"},
        {PART_STREET, "street street_name strasse"},
        {PART_NUMBER, "house_number housenumber house_no house_nr street_number street_no hausnummer"},
        {PART_NUMBER, "number"},
        {PART_NUMBER, "no nr"},
        {PART_POSTCODE, "postcode post_code postal_code postalcode zip zipcode zip_code plz"},
        {PART_TOWN, "city town village locality ort"},
    };
    const char *key = field_key(arena, header);
    for (int i = 0; i < COUNT_OF(HEADERS); i++)
        if (text_among(key, HEADERS[i].keys)) {
            if (rank)
                *rank = i;
            return (int)HEADERS[i].part;
        }
    return NONE;
}

const char *address_join(Arena *arena, const char *const cells[PART_COUNT])
{
    const char *text = *cells[PART_ADDRESS] ? cells[PART_ADDRESS] : cells[PART_STREET];
    if (!*text)
        return "";
    /* Beside a whole address, a column named `number` is more likely to count the rows. */
    if (*cells[PART_NUMBER] && !strpbrk(cells[PART_ADDRESS], "0123456789"))
        text = text_format(arena, "%s %s", text, cells[PART_NUMBER]);
    for (int part = PART_POSTCODE; part <= PART_TOWN; part++)
        text = *cells[part] ? text_format(arena, "%s, %s", text, cells[part]) : text;
    return text;
}
