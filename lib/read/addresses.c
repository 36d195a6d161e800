#include "read/addresses.h"

#include "base/text.h"
#include "read/fields.h"

int address_part(Arena *arena, const char *header, int *rank)
{
    static const struct {
        AddressPart part;
        const char *keys;
    } HEADERS[] = {
        {PART_ADDRESS, "address delivery_address depot_address start_address"},
        {PART_ADDRESS,
         "full_address street_address shipping_address customer_address stop_address home_address "
         "dropoff_address drop_off_address destination_address site_address "
         "address1 address_1 address_line1 address_line_1 addr adresse adres"},
        {PART_STREET, "street street_name strasse delivery_street dropoff_street"},
        {PART_NUMBER,
         "house_number housenumber house_no house_nr street_number street_no hausnummer delivery_house_number dropoff_house_number"},
        {PART_NUMBER, "number"},
        {PART_NUMBER, "no nr"},
        {PART_POSTCODE,
         "postcode post_code postal_code postalcode zip zipcode zip_code plz delivery_postcode dropoff_postcode"},
        {PART_TOWN, "city town village locality ort delivery_city dropoff_city"},
    };
    static const char *const OF_PICKUP[] = {"pickup_", "pick_up_", "collection_"};
    const char *key = field_key(arena, header);
    int first = 0;
    for (int i = 0; i < COUNT_OF(OF_PICKUP) && !first; i++)
        if (strncmp(key, OF_PICKUP[i], strlen(OF_PICKUP[i])) == 0) {
            key += strlen(OF_PICKUP[i]);
            first = PART_COUNT;
        }
    for (int i = 0; i < COUNT_OF(HEADERS); i++)
        if (text_among(key, HEADERS[i].keys)) {
            if (rank)
                *rank = i;
            return first + (int)HEADERS[i].part;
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
