#include "schema/facts/results.h"

#include <string.h>

#include "schema/db/pack.h"
#include "schema/facts/parts.h"

/* The layout of a block's attempts: see the table result_block. */
#define PLACE_BITS 6U
#define STATUS_SHIFT PLACE_BITS
#define MILLIS_SHIFT 10U
#define ATTEMPT_BYTES 5U
G_STATIC_ASSERT(MILLIS_SHIFT + FL_MILLIS_BITS == 8 * ATTEMPT_BYTES);
#define BLOCK_TESTS (1 << PLACE_BITS)

/* Up to this many tests are looked up one by one; for more, reading the whole part is quicker. */
#define LOOKUP_LIMIT 30

static gint64
get_block(GArray *attempts, guint index)
{
    return g_array_index(attempts, FlAttempt, index).test / BLOCK_TESTS;
}

static int
compare_blocks(gconstpointer left, gconstpointer right)
{
    gint64 a = ((const FlAttempt *)left)->test / BLOCK_TESTS;
    gint64 b = ((const FlAttempt *)right)->test / BLOCK_TESTS;

    return (a > b) - (a < b);
}

void
fl_store_add_attempts(FlStore *store, gint64 part, guint ordinal, GArray *attempts)
{
    g_autoptr(GByteArray) bytes = g_byte_array_new();
    g_autoptr(GArray) digests = g_array_new(FALSE, FALSE, sizeof(gint64));

    /* The sort is stable, so a test's repeats stay in order. */
    g_array_sort(attempts, compare_blocks);
    for (guint i = 0; i < attempts->len; i++) {
        const FlAttempt *attempt = &g_array_index(attempts, FlAttempt, i);
        guint64 word = GUINT64_TO_LE((guint64)attempt->millis << MILLIS_SHIFT |
                                     (guint64)attempt->status << STATUS_SHIFT |
                                     (guint64)(attempt->test % BLOCK_TESTS));

        g_byte_array_append(bytes, (const guint8 *)&word, ATTEMPT_BYTES);
        g_array_append_vals(digests, &(gint64){attempt->digest}, 1);
        if (i + 1 < attempts->len && get_block(attempts, i + 1) == get_block(attempts, i))
            continue;

        g_autoptr(GBytes) packed = fl_pack_numbers(digests);

        fl_exec(store, "INSERT INTO result_block VALUES (?1, ?2, ?3, ?4, ?5)", FL_INT(part),
                FL_INT(get_block(attempts, i)), FL_INT(ordinal), FL_BLOB(bytes->data, bytes->len),
                FL_BYTES(packed));
        g_byte_array_set_size(bytes, 0);
        g_array_set_size(digests, 0);
    }
}

void
fl_store_read_attempts(FlStore *store, gint64 part, gint64 test, GArray *attempts)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT block, attempts, digests FROM result_block "
                                    "WHERE part = ?1 AND block BETWEEN ?2 AND ?3",
                                    FL_INT(part), FL_INT(test / BLOCK_TESTS),
                                    FL_INT(test != 0 ? test / BLOCK_TESTS : G_MAXINT64));

    while (fl_query_next(q)) {
        gint64 first = fl_query_int(q, 0) * BLOCK_TESTS;
        g_autoptr(GArray) digests = fl_query_unpack_numbers(q, 2);
        gsize size = 0;
        const guint8 *bytes = fl_query_blob(q, 1, &size);

        for (gsize i = 0; i < size / ATTEMPT_BYTES; i++) {
            guint64 word = 0;

            memcpy(&word, bytes + i * ATTEMPT_BYTES, ATTEMPT_BYTES);
            word = GUINT64_FROM_LE(word);

            FlAttempt attempt = {first + (gint64)(word % BLOCK_TESTS),
                                 (FlStatus)(word % (1U << MILLIS_SHIFT) >> STATUS_SHIFT),
                                 (guint32)(word >> MILLIS_SHIFT),
                                 i < digests->len ? (guint32)g_array_index(digests, gint64, i) : 0};

            if (test == 0 || attempt.test == test)
                g_array_append_val(attempts, attempt);
        }
    }
}

GPtrArray *
fl_store_list_results(FlStore *store, gint64 build, GArray *tests)
{
    GPtrArray *parts = fl_store_list_parts(store, build);
    gboolean whole = tests == NULL || tests->len > LOOKUP_LIMIT;

    for (guint i = 0; i < parts->len; i++) {
        FlStoredPart *part = parts->pdata[i];

        if (part->kind != FL_PART_TEST && part->kind != FL_PART_MEMCHECK)
            continue;
        part->attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));
        if (whole)
            fl_store_read_attempts(store, part->id, 0, part->attempts);
        for (guint j = 0; !whole && j < tests->len; j++) {
            if (g_array_index(tests, gint64, j) != 0)
                fl_store_read_attempts(store, part->id, g_array_index(tests, gint64, j),
                                       part->attempts);
        }
    }
    return parts;
}

gboolean
fl_store_has_result(FlStore *store, gint64 build, gint64 test)
{
    g_autoptr(FlQuery) parts =
        fl_query(store, "SELECT id FROM part WHERE build = ?1", FL_INT(build));
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));

    while (fl_query_next(parts))
        fl_store_read_attempts(store, fl_query_int(parts, 0), test, attempts);
    return attempts->len > 0;
}

void
fl_store_collect_digests(FlStore *store, gint64 part, GHashTable *used)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT digests FROM result_block WHERE part = ?1", FL_INT(part));

    while (fl_query_next(q)) {
        g_autoptr(GArray) digests = fl_query_unpack_numbers(q, 0);

        for (guint i = 0; i < digests->len; i++)
            g_hash_table_add(used, GSIZE_TO_POINTER(g_array_index(digests, gint64, i)));
    }
}
