#include "nn/dataset.h"

#include <errno.h>
#include <fcntl.h>
#include <stdlib.h>
#include <string.h>
#include <sys/stat.h>
#include <unistd.h>

#include "base/numbers.h"

const char *const SPLIT_NAMES[] = {"train", "validation", "test", NULL};

Split dataset_split(int source)
{
    return source % 10 < SPLIT_COUNT ? (Split)(source % 10) : SPLIT_TRAIN;
}

void pack_begin_example(Packer *packer, const Model *model, Split split)
{
    pack_begin(packer, model->subject->record);
    pack_text(packer, "split", SPLIT_NAMES[split]);
    pack_text(packer, "variant", model->variant);
    pack_texts(packer, "features", model->features, model->feature_count);
}

static uint64_t fingerprint(uint64_t so_far, const Record *record)
{
    for (size_t at = 0; at < record->size; at += sizeof so_far) {
        uint64_t word = 0;
        memory_copy(&word, record->bytes + at, MIN(sizeof word, record->size - at));
        so_far = random_next(&(Random){so_far ^ word});
    }
    return so_far;
}

static bool index_examples(Dataset *dataset, const Subject *const *subjects, Error *error)
{
    Reader *reader = &dataset->reader;
    Record record;
    while (reader_next(reader, &record, error)) {
        const Subject *const *subject = subjects;
        while (*subject && !record_is(&record, (*subject)->record))
            subject++;
        if (!*subject)
            continue;
        if (dataset->subject && dataset->subject != *subject)
            return error_input(error, "mixes %s and %s records", dataset->subject->record, record.type);
        dataset->subject = *subject;
        int split = field_choice(record_fields(&record, error), "split", SPLIT_NAMES);
        int64_t ahead = reader->buffer + reader->end - record.bytes;
        APPEND(dataset->examples[split], dataset->counts[split], dataset->capacities[split],
               (Example){lseek(dataset->fd, 0, SEEK_CUR) - ahead, record.size});
        dataset->fingerprint = fingerprint(dataset->fingerprint, &record);
    }
    return !error->status && (dataset->subject || error_input(error, "holds no examples"));
}

bool dataset_open(Dataset *dataset, const char *path, const Subject *const *subjects, Error *error)
{
    *dataset = (Dataset){.path = path, .fd = open(path, O_RDONLY | O_CLOEXEC | O_NONBLOCK)};
    dataset->reader.fd = dataset->fd;
    struct stat status;
    if (dataset->fd < 0 || fstat(dataset->fd, &status) != 0)
        return error_input(error, "%s: %s", path, strerror(errno));
    if (!S_ISREG(status.st_mode))
        return error_input(error, "%s: a dataset is read many times, so it must be a regular file", path);
    return index_examples(dataset, subjects, error) || error_within(error, "%s", path);
}

bool dataset_read(Dataset *dataset, Split split, int index, Record *record, Error *error)
{
    /* The reader's buffer has held every example once, so it is large enough. */
    Example example = dataset->examples[split][index];
    Reader *reader = &dataset->reader;
    reader->start = 0;
    reader->end = example.size;
    if (pread(dataset->fd, reader->buffer, example.size, example.offset) == (ssize_t)example.size &&
        reader_take(reader, record, error))
        return true;
    return error_input(error, "has changed while it was being read");
}

void dataset_close(Dataset *dataset)
{
    for (int split = 0; split < SPLIT_COUNT; split++)
        free(dataset->examples[split]);
    reader_free(&dataset->reader);
    if (dataset->fd >= 0)
        close(dataset->fd);
}
