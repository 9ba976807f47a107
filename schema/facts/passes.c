#include "schema/facts/passes.h"

#include "schema/db/pack.h"

/* To read one log, all of its group are unpacked. */
#define GROUP_BYTES ((gsize)32 << 10)

struct FlPassTexts {
    GArray *sizes; /* of gint64 */
    GString *text;
    GBytes *zstd; /* in place of TEXT, once it is sealed */
};

FlPassTexts *
fl_pass_texts_new(void)
{
    FlPassTexts *self = g_new0(FlPassTexts, 1);

    self->sizes = g_array_new(FALSE, FALSE, sizeof(gint64));
    self->text = g_string_sized_new(GROUP_BYTES);
    return self;
}

void
fl_pass_texts_free(FlPassTexts *self)
{
    g_array_unref(self->sizes);
    if (self->text != NULL)
        g_string_free(self->text, TRUE);
    g_clear_pointer(&self->zstd, g_bytes_unref);
    g_free(self);
}

gboolean
fl_pass_texts_add(FlPassTexts *self, const void *text, gsize size)
{
    g_array_append_vals(self->sizes, &(gint64){(gint64)size}, 1);
    return g_string_append_len(self->text, text, (gssize)size)->len < GROUP_BYTES;
}

void
fl_pass_texts_seal(FlPassTexts *self)
{
    if (self->zstd != NULL)
        return;
    self->zstd = fl_pack_text(self->text->str, self->text->len);
    g_string_free(g_steal_pointer(&self->text), TRUE);
}

static void
insert(FlStore *store, gint64 part, const GArray *tests, FlPassTexts *texts, gboolean thinned)
{
    g_autoptr(GBytes) ids = fl_pack_numbers(tests);
    g_autoptr(GBytes) sizes = fl_pack_numbers(texts->sizes);

    fl_pass_texts_seal(texts);
    fl_exec(store,
            "INSERT INTO pass_text (part, thinned, tests, sizes, zstd) VALUES (?1, ?2, ?3, ?4, ?5)",
            FL_INT(part), FL_INT(thinned), FL_BYTES(ids), FL_BYTES(sizes), FL_BYTES(texts->zstd));
}

void
fl_store_add_pass_texts(FlStore *store, gint64 part, const GArray *tests, FlPassTexts *texts)
{
    insert(store, part, tests, texts, FALSE);
}

/* The group that holds TEST's log, or 0; and its place there. */
static gint64
find_group(FlStore *store, gint64 part, gint64 test, guint *place)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT id, tests FROM pass_text WHERE part = ?1", FL_INT(part));

    while (fl_query_next(q)) {
        g_autoptr(GArray) tests = fl_query_unpack_numbers(q, 1);

        for (*place = 0; *place < tests->len; ++*place) {
            if (g_array_index(tests, gint64, *place) == test)
                return fl_query_int(q, 0);
        }
    }
    return 0;
}

/* Of GBytes: the logs of a group. */
static GPtrArray *
list_texts(FlStore *store, gint64 group)
{
    g_autoptr(FlQuery) q =
        fl_query(store, "SELECT sizes, zstd FROM pass_text WHERE id = ?1", FL_INT(group));
    GPtrArray *texts = g_ptr_array_new_with_free_func((GDestroyNotify)g_bytes_unref);

    if (!fl_query_next(q))
        return texts;

    g_autoptr(GArray) sizes = fl_query_unpack_numbers(q, 0);
    g_autoptr(GBytes) all = fl_query_unpack_text(q, 1);
    gsize offset = 0;

    for (guint i = 0; i < sizes->len; i++) {
        gsize size = MIN((gsize)g_array_index(sizes, gint64, i), g_bytes_get_size(all) - offset);

        g_ptr_array_add(texts, g_bytes_new_from_bytes(all, offset, size));
        offset += size;
    }
    return texts;
}

GBytes *
fl_store_dup_pass_text(FlStore *store, gint64 part, gint64 test)
{
    guint place = 0;
    g_autoptr(GPtrArray) texts = list_texts(store, find_group(store, part, test, &place));

    return place < texts->len ? g_bytes_ref(texts->pdata[place]) : NULL;
}

gboolean
fl_store_has_pass_text(FlStore *store, gint64 part, gint64 test)
{
    return find_group(store, part, test, &(guint){0}) != 0;
}

GArray *
fl_store_list_unthinned_builds(FlStore *store, gint64 configuration)
{
    return fl_select_ints(store,
                          "SELECT id FROM build b WHERE configuration = ?1 AND classified "
                          "AND EXISTS (SELECT 1 FROM part p CROSS JOIN pass_text "
                          "  INDEXED BY whole_pass_text ON part = p.id AND NOT thinned "
                          "  WHERE p.build = b.id) "
                          "AND NOT EXISTS (SELECT 1 FROM task WHERE build = b.id)",
                          FL_INT(configuration));
}

/* What is left of a part's logs, on its way into new groups. */
typedef struct {
    FlStore *store;
    gint64 part;
    GHashTable *wanted;
    GArray *tests;
    FlPassTexts *texts;
} Thinning;

static void
end_group(Thinning *self)
{
    g_autoptr(FlPassTexts) texts = g_steal_pointer(&self->texts);

    if (texts != NULL)
        insert(self->store, self->part, self->tests, texts, TRUE);
    g_array_set_size(self->tests, 0);
}

static gboolean
are_all_wanted(const Thinning *self, const GArray *tests)
{
    for (guint i = 0; i < tests->len; i++) {
        if (!g_hash_table_contains(self->wanted, GSIZE_TO_POINTER(g_array_index(tests, gint64, i))))
            return FALSE;
    }
    return TRUE;
}

static void
thin_group(Thinning *self, gint64 group)
{
    g_autoptr(FlQuery) q =
        fl_query(self->store, "SELECT tests FROM pass_text WHERE id = ?1", FL_INT(group));
    g_autoptr(GArray) tests = fl_query_next(q) ? fl_query_unpack_numbers(q, 0) : NULL;
    g_autoptr(GPtrArray) texts = NULL;

    /* Format 1 left a group for each log, and those are worth packing together. */
    if (tests != NULL && tests->len > 1 && are_all_wanted(self, tests)) {
        fl_exec(self->store, "UPDATE pass_text SET thinned = 1 WHERE id = ?1 AND NOT thinned",
                FL_INT(group));
        return;
    }
    for (guint i = 0; tests != NULL && i < tests->len; i++) {
        gint64 test = g_array_index(tests, gint64, i);

        if (!g_hash_table_contains(self->wanted, GSIZE_TO_POINTER(test)))
            continue;
        texts = texts ?: list_texts(self->store, group);
        if (i >= texts->len)
            break;
        self->texts = self->texts ?: fl_pass_texts_new();
        g_array_append_val(self->tests, test);
        if (!fl_pass_texts_add(self->texts, g_bytes_get_data(texts->pdata[i], NULL),
                               g_bytes_get_size(texts->pdata[i])))
            end_group(self);
    }
    fl_exec(self->store, "DELETE FROM pass_text WHERE id = ?1", FL_INT(group));
}

void
fl_store_thin_passes(FlStore *store, gint64 build, const GArray *tests)
{
    g_autoptr(GHashTable) wanted = g_hash_table_new(NULL, NULL);
    g_autoptr(GArray) kept = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) parts =
        fl_select_ints(store, "SELECT id FROM part WHERE build = ?1", FL_INT(build));

    for (guint i = 0; i < tests->len; i++)
        g_hash_table_add(wanted, GSIZE_TO_POINTER(g_array_index(tests, gint64, i)));
    for (guint i = 0; i < parts->len; i++) {
        Thinning thinning = {store, g_array_index(parts, gint64, i), wanted, kept};
        g_autoptr(GArray) groups = fl_select_ints(store, "SELECT id FROM pass_text WHERE part = ?1",
                                                  FL_INT(thinning.part));

        for (guint j = 0; j < groups->len; j++)
            thin_group(&thinning, g_array_index(groups, gint64, j));
        end_group(&thinning);
    }
}
