#include "classifiers/causes/kin.h"

#include <string.h>

#include "classifiers/history/outline.h"
#include "classifiers/log/pattern.h"

const GArray *
fl_kin_get_outlines(const FlKinship *self, const FlSignature *signature)
{
    return g_hash_table_lookup(self->outlines, GSIZE_TO_POINTER(signature->id));
}

static GHashTable *
lists_new(void)
{
    return g_hash_table_new_full(g_str_hash, g_str_equal, g_free,
                                 (GDestroyNotify)g_ptr_array_unref);
}

/* Adds SIGNATURE to the list of KEY, which it takes over. */
static void
add_to_list(GHashTable *lists, char *key, const FlSignature *signature)
{
    GPtrArray *list = g_hash_table_lookup(lists, key);

    if (list == NULL)
        g_hash_table_insert(lists, key, list = g_ptr_array_new());
    else
        g_free(key);
    if (list->len == 0 || list->pdata[list->len - 1] != signature)
        g_ptr_array_add(list, (gpointer)signature);
}

/* The lists of signatures that have one test. */
static GHashTable *
list_by_test(const FlKinship *self, const GPtrArray *signatures)
{
    GHashTable *lists = lists_new();

    for (guint i = 0; i < signatures->len; i++) {
        const GArray *outlines = fl_kin_get_outlines(self, signatures->pdata[i]);

        for (guint j = 0; outlines != NULL && j < outlines->len; j++) {
            const FlIncidentOutline *outline = &g_array_index(outlines, FlIncidentOutline, j);

            for (char **test = outline->tests; *test != NULL; test++)
                add_to_list(lists, g_strdup(*test), signatures->pdata[i]);
        }
    }
    return lists;
}

/* Whether two signatures can have begun together, and no test shows both in one configuration. */
static gboolean
are_in_two_checkouts(const GArray *one, const GArray *other)
{
    gboolean overlap = FALSE;

    for (guint i = 0; i < one->len; i++) {
        for (guint j = 0; j < other->len; j++) {
            const FlIncidentOutline *a = &g_array_index(one, FlIncidentOutline, i);
            const FlIncidentOutline *b = &g_array_index(other, FlIncidentOutline, j);

            if (fl_outlines_share_pair(a, b))
                return FALSE;
            overlap |= fl_outlines_overlap(a, b);
        }
    }
    return overlap;
}

/* SIGNATURES differ only in the folders of their file, and one test shows them all. */
static void
tie_in_test(gpointer key, gpointer value, gpointer data)
{
    const FlKinship *self = data;
    const GPtrArray *signatures = value;

    for (guint i = 1; i < signatures->len; i++) {
        for (guint j = 0; j < i; j++) {
            if (are_in_two_checkouts(fl_kin_get_outlines(self, signatures->pdata[i]),
                                     fl_kin_get_outlines(self, signatures->pdata[j])))
                self->tie(signatures->pdata[i], signatures->pdata[j], FL_TIE_PLACE, NULL,
                          self->data);
        }
    }
}

static void
tie_checkouts(gpointer key, gpointer signatures, gpointer self)
{
    if (((GPtrArray *)signatures)->len < 2)
        return;

    g_autoptr(GHashTable) by_test = list_by_test(self, signatures);

    g_hash_table_foreach(by_test, tie_in_test, self);
}

/* The newest of those that BY_TEST lists for any of TESTS, or NULL. */
static const FlSignature *
find_newest(GHashTable *by_test, char *const *tests)
{
    const FlSignature *newest = NULL;

    for (; *tests != NULL; tests++) {
        g_autofree char *stem = fl_outline_dup_test_stem(*tests);
        const GPtrArray *known = g_hash_table_lookup(by_test, stem);

        for (guint i = 0; known != NULL && i < known->len; i++) {
            if (newest == NULL || fl_signature_precedes(newest, known->pdata[i]))
                newest = known->pdata[i];
        }
    }
    return newest;
}

/* SIGNATURES have one gist. A request may move what fails on the branch, and has no history. */
static void
tie_requests(gpointer key, gpointer value, gpointer data)
{
    const FlKinship *self = data;
    const GPtrArray *signatures = value;
    g_autoptr(GHashTable) by_test = NULL;

    for (guint i = 0; i < signatures->len; i++) {
        const FlSignature *signature = signatures->pdata[i];

        if (signature->on_branch)
            continue;
        by_test = by_test ?: list_by_test(self, signatures);

        const FlSignature *known = find_newest(by_test, signature->request_tests);

        if (known != NULL)
            self->tie(signature, known, FL_TIE_PLACE, NULL, self->data);
    }
}

/* BY_ID has the signatures that count. A fingerprint that goes on beside its successor is another
 * defect. */
static void
tie_successors(const FlKinship *self, const GArray *successions, GHashTable *by_id)
{
    for (guint i = 0; i < successions->len; i++) {
        const FlSuccession *each = &g_array_index(successions, FlSuccession, i);
        const FlSignature *old = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(each->predecessor));
        const FlSignature *new = g_hash_table_lookup(by_id, GSIZE_TO_POINTER(each->successor));

        if (old != NULL && new != NULL && !each->beside)
            self->tie(new, old, FL_TIE_SUCCESSION, NULL, self->data);
    }
}

static char *
dup_without_folders(const char *fingerprint)
{
    static FlPattern folders = {"(?<= )[^|]*/(?=[^\\s/|]+\\.\\w+(?::\\d+)?(?: \\||$))"};

    return strchr(fingerprint, '/') != NULL ? fl_pattern_replace(&folders, fingerprint, "")
                                            : g_strdup(fingerprint);
}

void
fl_kin_find(const FlKinship *self, const GArray *successions)
{
    g_autoptr(GHashTable) by_id = g_hash_table_new(NULL, NULL);
    g_autoptr(GHashTable) by_name = lists_new();
    g_autoptr(GHashTable) by_gist = lists_new();

    for (guint i = 0; i < self->signatures->len; i++) {
        const FlSignature *signature = self->signatures->pdata[i];

        if (signature->counts)
            g_hash_table_insert(by_id, GSIZE_TO_POINTER(signature->id), (gpointer)signature);
        if (!signature->counts || signature->gist == NULL)
            continue;
        add_to_list(by_gist, g_strdup(signature->gist), signature);
        if (fl_kin_get_outlines(self, signature) != NULL)
            add_to_list(by_name, dup_without_folders(signature->fingerprint), signature);
    }
    tie_successors(self, successions, by_id);
    g_hash_table_foreach(by_name, tie_checkouts, (gpointer)self);
    g_hash_table_foreach(by_gist, tie_requests, (gpointer)self);
}
