/* Notes for a test, from pairs of name and text. */
#pragma once
#include "schema/records/part.h"

#define NOTES(...) notes_new((const char *[]){__VA_ARGS__, NULL})

static inline GPtrArray *
notes_new(const char *const *pairs)
{
    GPtrArray *notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);

    for (; *pairs != NULL; pairs += 2)
        g_ptr_array_add(notes, fl_note_new(pairs[0], pairs[1]));
    return notes;
}
