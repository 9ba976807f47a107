#include "schema/results.h"

#include <string.h>

#include "schema/query.h"
#include "schema/records/part.h"

/* The layout of a block's attempts: see the table result_block. */
#define PLACE_BITS 6U
#define STATUS_SHIFT PLACE_BITS
#define MILLIS_SHIFT 10U
#define ATTEMPT_BYTES 5U
#define MILLIS_LIMIT ((1U << (8 * ATTEMPT_BYTES - MILLIS_SHIFT)) - 1)
#define BLOCK_TESTS (1 << PLACE_BITS)

/* Up to this many tests are looked up one by one; for more, reading the whole part is quicker. */
#define LOOKUP_LIMIT 30

guint32
fl_millis_from_seconds(double seconds)
{
    return seconds > 0 ? (guint32)MIN(seconds * 1000, MILLIS_LIMIT) : 0;
}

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

    /* The sort is stable, so a test's repeats stay in order. */
    g_array_sort(attempts, compare_blocks);
    for (guint i = 0; i < attempts->len; i++) {
        const FlAttempt *attempt = &g_array_index(attempts, FlAttempt, i);
        guint64 word = GUINT64_TO_LE((guint64)attempt->millis << MILLIS_SHIFT |
                                     (guint64)attempt->status << STATUS_SHIFT |
                                     (guint64)(attempt->test % BLOCK_TESTS));

        g_byte_array_append(bytes, (const guint8 *)&word, ATTEMPT_BYTES);
        if (i + 1 < attempts->len && get_block(attempts, i + 1) == get_block(attempts, i))
            continue;
        fl_exec(store, "INSERT INTO result_block VALUES (?1, ?2, ?3, ?4)", FL_INT(part),
                FL_INT(get_block(attempts, i)), FL_INT(ordinal), FL_BLOB(bytes->data, bytes->len));
        g_byte_array_set_size(bytes, 0);
    }
}

/* Adds PART's attempts at TEST, or with 0 at any test, to ATTEMPTS. */
static void
read_attempts(FlStore *store, gint64 part, gint64 test, GArray *attempts)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT block, attempts FROM result_block WHERE part = ?1 AND block BETWEEN ?2 AND ?3",
        FL_INT(part), FL_INT(test / BLOCK_TESTS),
        FL_INT(test != 0 ? test / BLOCK_TESTS : G_MAXINT64));

    while (fl_query_next(q)) {
        gint64 first = fl_query_int(q, 0) * BLOCK_TESTS;
        gsize size = 0;
        const guint8 *bytes = fl_query_blob(q, 1, &size);

        for (gsize at = 0; at + ATTEMPT_BYTES <= size; at += ATTEMPT_BYTES) {
            guint64 word = 0;

            memcpy(&word, bytes + at, ATTEMPT_BYTES);
            word = GUINT64_FROM_LE(word);

            FlAttempt attempt = {first + (gint64)(word % BLOCK_TESTS),
                                 (FlStatus)(word % (1U << MILLIS_SHIFT) >> STATUS_SHIFT),
                                 (guint32)(word >> MILLIS_SHIFT)};

            if (test == 0 || attempt.test == test)
                g_array_append_val(attempts, attempt);
        }
    }
}

/* The build's parts that have results, winners first. */
static FlQuery *
query_parts(FlStore *store, gint64 build)
{
    return fl_query(store,
                    "SELECT id, kind, start FROM live_part WHERE build = ?1 AND kind IN (?2, "
                    "?3)" FL_WINNERS_FIRST,
                    FL_INT(build), FL_INT(FL_PART_TEST), FL_INT(FL_PART_MEMCHECK));
}

FlWinner
fl_store_find_winner(FlStore *store, gint64 build, gint64 test)
{
    g_autoptr(FlQuery) parts = query_parts(store, build);
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));
    FlWinner winner = {0};

    while (test != 0 && fl_query_next(parts)) {
        read_attempts(store, fl_query_int(parts, 0), test, attempts);
        if (winner.part != 0)
            continue;
        for (guint i = 0; i < attempts->len; i++) {
            FlAttempt attempt = g_array_index(attempts, FlAttempt, i);

            if (i == 0 || attempt.status > winner.attempt.status)
                winner = (FlWinner){attempt, fl_query_int(parts, 0)};
        }
    }
    winner.attempts = attempts->len;
    return winner;
}

/* A winner is its part, whether an attempt that it beat failed, and its status, in one integer. */
#define RETRIED 16U
#define STATUS_BITS 5U

gboolean
fl_results_get(const FlResults *self, gint64 test, FlStatus *status, gint64 *part)
{
    gsize winner = GPOINTER_TO_SIZE(g_hash_table_lookup(self->winners, GSIZE_TO_POINTER(test)));

    *status = (FlStatus)(winner & (RETRIED - 1));
    if (part != NULL)
        *part = (gint64)(winner >> STATUS_BITS);
    return winner != 0;
}

gboolean
fl_results_was_retried(const FlResults *self, gint64 test)
{
    return (GPOINTER_TO_SIZE(g_hash_table_lookup(self->winners, GSIZE_TO_POINTER(test))) &
            RETRIED) != 0;
}

static void
add_attempt(FlResults *self, const FlAttempt *attempt, gint64 part, gboolean counted)
{
    gpointer test = GSIZE_TO_POINTER(attempt->test);
    FlStatus status = attempt->status;
    FlStatus worst = FL_STATUS_DISABLED;
    gint64 winner = 0;

    if (fl_results_get(self, attempt->test, &worst, &winner) && winner != part) {
        if (fl_status_is_failure(status))
            g_hash_table_insert(self->winners, test,
                                GSIZE_TO_POINTER((gsize)winner << STATUS_BITS | RETRIED | worst));
        return;
    }
    g_hash_table_insert(self->winners, test,
                        GSIZE_TO_POINTER((gsize)part << STATUS_BITS | MAX(status, worst)));
    self->passed += counted && status == FL_STATUS_PASSED;
    self->failed += counted && status >= FL_STATUS_FAILED;
    self->not_run += counted && status != FL_STATUS_PASSED && status < FL_STATUS_FAILED;
}

FlResults *
fl_store_dup_results(FlStore *store, gint64 build, GArray *tests)
{
    g_autoptr(FlQuery) parts = query_parts(store, build);
    g_autoptr(GArray) attempts = g_array_new(FALSE, FALSE, sizeof(FlAttempt));
    gboolean whole = tests == NULL || tests->len > LOOKUP_LIMIT;
    FlResults *self = g_new0(FlResults, 1);

    self->winners = g_hash_table_new(NULL, NULL);
    while (fl_query_next(parts)) {
        guint winners = g_hash_table_size(self->winners);
        gint64 part = fl_query_int(parts, 0);

        g_array_set_size(attempts, 0);
        if (whole)
            read_attempts(store, part, 0, attempts);
        for (guint i = 0; !whole && i < tests->len; i++) {
            if (g_array_index(tests, gint64, i) != 0)
                read_attempts(store, part, g_array_index(tests, gint64, i), attempts);
        }
        for (guint i = 0; i < attempts->len; i++)
            add_attempt(self, &g_array_index(attempts, FlAttempt, i), part,
                        fl_query_int(parts, 1) == FL_PART_TEST);
        if (g_hash_table_size(self->winners) > winners)
            self->oldest = fl_query_int(parts, 2);
    }
    return self;
}

void
fl_results_free(FlResults *self)
{
    g_hash_table_unref(self->winners);
    g_free(self);
}
