/* Records on file descriptors. A stream ends with an `end` record, so one that is cut short is never
 * mistaken for a whole one. Streams may be concatenated. */
#pragma once

#include "stream/record.h"

/* Set `fd` and zero the rest. A record that it returns lasts until the next call on the reader. */
typedef struct {
    int fd;
    char *buffer;
    size_t capacity, start, end;
    size_t scanned;                     /* how much of the next record is known to be well-formed */
    uint64_t pending[MAX_RECORD_DEPTH]; /* the elements that each of its open containers still lacks */
    uint64_t values;                    /* the elements of all its containers */
    int depth;
    msgpack_zone *zone;
    int64_t count; /* of the records taken */
    bool ended;    /* the last record was `end` */
    bool closed;   /* the descriptor has reached its end */
} Reader;

/* The next record other than `end`. False at the end of the input, with an error unless it ended well. */
bool reader_next(Reader *reader, Record *record, Error *error);

/* The two halves of reader_next, for callers that poll. reader_fill reads once, and is false on an error
 * (EAGAIN is none) or, setting `closed`, at the end of the input. reader_take is false if no whole record is
 * buffered or, with an error, if the bytes are no record. It returns `end` records too. */
bool reader_fill(Reader *reader, Error *error);
bool reader_take(Reader *reader, Record *record, Error *error);
/* Once `closed`, with every record taken: whether the stream was whole. */
bool reader_check_end(const Reader *reader, Error *error);

/* A reader over a copy of the bytes. */
Reader reader_of_bytes(const void *bytes, size_t size);
void reader_free(Reader *reader); /* does not close the descriptor */

/* Writes out and empties the packer. */
bool stream_flush(Packer *packer, int fd, Error *error);

/* The mark after a round's records. `done` says that more rounds would not help. */
void pack_round_mark(Packer *packer, int round, bool done);
void pack_end_mark(Packer *packer);
