/* The `shapes` record. See docs/records.md. */
#pragma once

#include "model/shapes.h"
#include "stream/record.h"

void pack_shapes(Packer *packer, const Shapes *shapes);
/* Replaces the shapes. The caller frees them, also after a failure. */
bool unpack_shapes(const Record *record, Shapes *shapes, Error *error);
