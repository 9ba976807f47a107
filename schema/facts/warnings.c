#include "schema/facts/warnings.h"

#include <string.h>

#include "schema/db/pack.h"

typedef struct {
    const char *text;
    gint64 line;
    gint64 id;
} Entry;

struct FlPackedWarnings {
    char *hash;
    guint flags;
    char *compiled;
    GStringChunk *strings;
    GArray *entries; /* sorted by text, since a parallel build prints them in any order */
};

static void
add_entry(const char *stored, guint line, gpointer data)
{
    const FlPackedWarnings *self = data;

    g_array_append_vals(self->entries, &(Entry){g_string_chunk_insert(self->strings, stored), line},
                        1);
}

static int
compare_entries(gconstpointer left, gconstpointer right)
{
    const Entry *a = left;
    const Entry *b = right;

    if (a->id != b->id)
        return a->id < b->id ? -1 : 1;
    return strcmp(a->text, b->text) ?: (a->line > b->line) - (a->line < b->line);
}

static int
compare_paths(const void *a, const void *b)
{
    return strcmp(*(char *const *)a, *(char *const *)b);
}

FlPackedWarnings *
fl_packed_warnings_new(const FlWarnings *warnings)
{
    g_autoptr(GChecksum) sum = g_checksum_new(G_CHECKSUM_MD5);
    g_auto(GStrv) paths = g_strsplit(warnings->compiled->str, "\n", -1);
    FlPackedWarnings self = {.flags = warnings->flags,
                             .strings = g_string_chunk_new(4096),
                             .entries = g_array_new(FALSE, FALSE, sizeof(Entry))};

    qsort((void *)paths, g_strv_length(paths), sizeof *paths, compare_paths);
    self.compiled = g_strjoinv("\n", paths);
    g_checksum_update(sum, (const guchar *)warnings->text->str, (gssize)warnings->text->len);
    g_checksum_update(sum, (const guchar *)self.compiled, -1);
    self.hash = g_strdup_printf("%.16s %u", g_checksum_get_string(sum), self.flags);
    fl_warnings_foreach(warnings->text->str, add_entry, &self);
    g_array_sort(self.entries, compare_entries);
    return g_memdup2(&self, sizeof self);
}

void
fl_packed_warnings_free(FlPackedWarnings *self)
{
    g_free(self->hash);
    g_free(self->compiled);
    g_string_chunk_free(self->strings);
    g_array_unref(self->entries);
    g_free(self);
}

static gint64
add_warning(FlStore *store, const char *text)
{
    FlValue hash = FL_INT(g_str_hash(text));
    gint64 id = fl_select_int(store, "SELECT id FROM warning WHERE hash = ?1 AND text = ?2", hash,
                              FL_TEXT(text));

    if (id != 0)
        return id;
    fl_exec(store, "INSERT INTO warning (hash, text) VALUES (?1, ?2)", hash, FL_TEXT(text));
    return fl_store_get_new_id(store);
}

/* Takes LIST over. Returns its id, ready to bind; NULL if it is empty. */
static FlValue
add_list(FlStore *store, GBytes *list)
{
    g_autoptr(GBytes) owned = list;

    if (g_bytes_get_size(owned) == 0)
        return FL_NULL;

    g_autofree char *hash = g_compute_checksum_for_bytes(G_CHECKSUM_MD5, owned);
    g_autoptr(GBytes) zstd = fl_pack_text(g_bytes_get_data(owned, NULL), g_bytes_get_size(owned));

    fl_exec(store, "INSERT OR IGNORE INTO warning_list (hash, zstd) VALUES (?1, ?2)", FL_TEXT(hash),
            FL_BYTES(zstd));
    return FL_INT(
        fl_select_int(store, "SELECT id FROM warning_list WHERE hash = ?1", FL_TEXT(hash)));
}

gboolean
fl_store_add_warnings(FlStore *store, gint64 part, const FlPackedWarnings *warnings)
{
    if (fl_select_int(store, "SELECT 1 FROM step_warnings WHERE (part, hash) = (?1, ?2)",
                      FL_INT(part), FL_TEXT(warnings->hash)))
        return FALSE;

    g_autoptr(GArray) entries = g_array_copy(warnings->entries);
    g_autoptr(GArray) steps = g_array_new(FALSE, FALSE, sizeof(gint64));
    g_autoptr(GArray) lines = g_array_new(FALSE, FALSE, sizeof(gint64));
    guint compiled = 0;
    gint64 last = 0;

    for (guint i = 0; i < entries->len; i++)
        g_array_index(entries, Entry, i).id =
            add_warning(store, g_array_index(entries, Entry, i).text);
    g_array_sort(entries, compare_entries);
    for (guint i = 0; i < entries->len; i++) {
        const Entry *entry = &g_array_index(entries, Entry, i);

        g_array_append_vals(steps, &(gint64){entry->id - last}, 1);
        g_array_append_val(lines, entry->line);
        last = entry->id;
    }
    for (const char *at = warnings->compiled; *at != '\0'; at++)
        compiled += *at == '\n';
    fl_exec(store, "INSERT INTO step_warnings VALUES (?1, ?2, ?3, ?4, ?5, ?6, ?7)", FL_INT(part),
            FL_TEXT(warnings->hash), FL_INT(warnings->flags),
            add_list(store, fl_pack_numbers(steps)), add_list(store, fl_pack_numbers(lines)),
            add_list(store, g_bytes_new_static(warnings->compiled, strlen(warnings->compiled))),
            FL_INT(compiled));
    return TRUE;
}

FlStepWarnings
fl_store_get_step_warnings(FlStore *store, gint64 part)
{
    g_autoptr(FlQuery) q = fl_query(
        store, "SELECT flags, compiled_count FROM step_warnings WHERE part = ?1", FL_INT(part));
    FlStepWarnings step = {0};

    while (fl_query_next(q)) {
        step.reports++;
        step.flags |= (guint)fl_query_int(q, 0);
        step.compiled += (guint)fl_query_int(q, 1);
    }
    return step;
}

static GArray *
unpack_list(FlQuery *q, int column)
{
    g_autoptr(GBytes) list = fl_query_unpack_text(q, column);

    return fl_unpack_numbers(g_bytes_get_data(list, NULL), g_bytes_get_size(list));
}

void
fl_store_list_warnings(FlStore *store, gint64 part, GArray *places)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT w.zstd, l.zstd FROM step_warnings CROSS JOIN warning_list w ON w.id = warnings "
        "CROSS JOIN warning_list l ON l.id = lines WHERE part = ?1",
        FL_INT(part));

    while (fl_query_next(q)) {
        g_autoptr(GArray) steps = unpack_list(q, 0);
        g_autoptr(GArray) lines = unpack_list(q, 1);
        FlWarningPlace place = {part};

        for (guint i = 0; i < MIN(steps->len, lines->len); i++) {
            place.warning += g_array_index(steps, gint64, i);
            place.line = (guint)g_array_index(lines, gint64, i);
            g_array_append_val(places, place);
        }
    }
}

void
fl_store_list_compiled(FlStore *store, gint64 part, GPtrArray *paths)
{
    g_autoptr(FlQuery) q = fl_query(
        store,
        "SELECT zstd FROM step_warnings CROSS JOIN warning_list ON id = compiled WHERE part = ?1",
        FL_INT(part));

    while (fl_query_next(q)) {
        g_autoptr(GBytes) list = fl_query_unpack_text(q, 0);
        g_auto(GStrv) lines = g_strsplit(g_bytes_get_data(list, NULL) ?: "", "\n", -1);

        for (char **line = lines; *line != NULL; line++) {
            if (**line != '\0')
                g_ptr_array_add(paths, g_strdup(*line));
        }
    }
}

char *
fl_store_dup_warning(FlStore *store, gint64 id)
{
    return fl_select_text(store, "SELECT text FROM warning WHERE id = ?1", FL_INT(id))
               ?: g_strdup("");
}
