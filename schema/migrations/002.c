#include "schema/migrations/002.h"

#include <string.h>

#include "schema/db/pack.h"
#include "schema/records/digest.h"
#include "schema/records/result.h"

/* A migration never changes, so it has its own copy of how both formats lay out a block. */
#define BLOCK_TESTS 64
#define ATTEMPT_BYTES 5

/* Format 1 kept no lines of a log that it had dropped. The hash is shorter than any real one's. */
static gint64
add_digest(FlStore *store, const char *cases)
{
    gint64 list = 0;

    if (cases != NULL) {
        g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_MD5, cases, -1);
        g_autoptr(GBytes) zstd = fl_pack_text(cases, strlen(cases));

        list = fl_select_int(store,
                             "INSERT INTO case_list (hash, zstd) VALUES (?1, ?2) "
                             "ON CONFLICT DO UPDATE SET id = id RETURNING id",
                             FL_BLOB(hash, strlen(hash)), FL_BYTES(zstd));
    }
    return fl_select_int(store,
                         "INSERT INTO digest (hash, cases) VALUES (CAST(?1 AS BLOB), ?1) "
                         "ON CONFLICT DO UPDATE SET id = id RETURNING id",
                         FL_INT(list));
}

/* Gives DIGEST to the passes of TEST in BUILD. Returns a part that has one, or 0. */
static gint64
set_digest(FlStore *store, gint64 build, gint64 test, gint64 digest)
{
    g_autoptr(FlQuery) q = fl_query(store,
                                    "SELECT part, ordinal, attempts, digests FROM part p "
                                    "CROSS JOIN result_block ON part = p.id AND block = ?2 "
                                    "WHERE build = ?1 ORDER BY pulled, start DESC, hash DESC",
                                    FL_INT(build), FL_INT(test / BLOCK_TESTS));
    gint64 part = 0;

    while (fl_query_next(q)) {
        g_autoptr(GArray) digests = fl_query_unpack_numbers(q, 3);
        gsize size = 0;
        const guint8 *attempt = fl_query_blob(q, 2, &size);

        for (guint i = 0; i < size / ATTEMPT_BYTES; i++, attempt += ATTEMPT_BYTES) {
            guint low_bits = (attempt[0] | attempt[1] << 8) % 1024;

            if (i == digests->len)
                g_array_append_vals(digests, &(gint64){0}, 1);
            if (low_bits != (gint64)FL_STATUS_PASSED * BLOCK_TESTS + test % BLOCK_TESTS)
                continue;
            g_array_index(digests, gint64, i) = digest;
            part = part ?: fl_query_int(q, 0);
        }

        g_autoptr(GBytes) packed = fl_pack_numbers(digests);

        fl_exec(store,
                "UPDATE result_block SET digests = ?4 WHERE (part, block, ordinal) = (?1, ?2, ?3)",
                FL_INT(fl_query_int(q, 0)), FL_INT(test / BLOCK_TESTS), FL_INT(fl_query_int(q, 1)),
                FL_BYTES(packed));
    }
    return part;
}

static GBytes *
pack_number(gint64 number)
{
    g_autoptr(GArray) numbers = g_array_new(FALSE, FALSE, sizeof(gint64));

    return fl_pack_numbers(g_array_append_val(numbers, number));
}

/* Each makes a group of its own, until its build is thinned. */
static void
move_texts(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(store, "SELECT build, test, packed, output FROM passing_log");
    gint64 digest = 0;

    while (fl_query_next(q)) {
        FlResult result = {.packed = fl_query_int(q, 2) != 0};

        result.output = fl_query_blob(q, 3, &result.output_size);
        digest = digest ?: add_digest(store, NULL);

        gint64 part = set_digest(store, fl_query_int(q, 0), fl_query_int(q, 1), digest);
        g_autoptr(GBytes) text = fl_result_dup_output(&result);
        g_autoptr(GBytes) zstd = fl_pack_text(g_bytes_get_data(text, NULL), g_bytes_get_size(text));
        g_autoptr(GBytes) tests = pack_number(fl_query_int(q, 1));
        g_autoptr(GBytes) sizes = pack_number((gint64)g_bytes_get_size(text));

        fl_exec(store,
                "INSERT INTO pass_text (part, thinned, tests, sizes, zstd) "
                "SELECT ?1, 0, ?2, ?3, ?4 WHERE ?1",
                FL_INT(part), FL_BYTES(tests), FL_BYTES(sizes), FL_BYTES(zstd));
    }
}

/* A row of case_run covered the builds after the row before it, and the last row all later ones. */
static void
move_cases(FlStore *store)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT id, test, group_concat(?1 || name || char(10), '') FROM ("
        "  SELECT b.id, r.test, r.name FROM (SELECT *, lag(until, 1, -1) OVER same AS since, "
        "    lead(until) OVER same IS NULL AS last FROM case_run "
        "    WINDOW same AS (PARTITION BY configuration, test, name ORDER BY until)) r "
        "  CROSS JOIN configuration_id c ON c.id = r.configuration "
        "  CROSS JOIN edition_build b ON (b.edition, b.configuration) = (c.project, c.id) "
        "  WHERE off AND b.on_branch AND b.start > since AND (last OR b.start <= until) "
        "  ORDER BY 1, 2, 3) GROUP BY id, test",
        FL_TEXT(((char[]){FL_CASE_LETTER_SKIPPED, '\0'})));

    while (fl_query_next(q))
        set_digest(store, fl_query_int(q, 0), fl_query_int(q, 1),
                   add_digest(store, fl_query_text(q, 2)));
}

void
fl_migrate_passing_logs(FlStore *store)
{
    move_texts(store);
    move_cases(store);
    fl_exec(store, "DROP TABLE passing_log");
    fl_exec(store, "DROP TABLE case_run");
}
