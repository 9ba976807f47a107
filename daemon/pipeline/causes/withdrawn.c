#include "daemon/pipeline/causes/withdrawn.h"

#include "classifiers/warnings/identity.h"
#include "schema/conclusions/findings.h"
#include "schema/facts/logs.h"
#include "schema/facts/runs.h"
#include "schema/records/warnings.h"

typedef struct {
    FlFindingWriter *writer;
    gint64 failure;
    GHashTable *seen; /* fingerprints */
    guint line;
} Reading;

/* The findings come out as they do for a build that counts. */
static void
add_warning(const char *stored, guint line, gpointer data)
{
    Reading *self = data;
    g_autofree char *text = fl_warning_dup_text(stored, line);
    g_autoptr(FlFinding) finding = fl_warning_dup_finding(text, NULL, NULL);

    if (finding != NULL && g_hash_table_add(self->seen, g_strdup(finding->fingerprint))) {
        finding->line = self->line;
        fl_finding_writer_add(self->writer, self->failure, g_hash_table_size(self->seen) - 1,
                              finding);
    }
    for (const char *at = text; *at != '\0'; at++)
        self->line += *at == '\n';
}

static guint
add_warnings(FlStore *store, FlFindingWriter *writer, gint64 failure)
{
    g_autoptr(GBytes) log = fl_store_dup_failure_log(store, failure) ?: g_bytes_new_static("", 0);
    g_autofree char *text = g_strndup(g_bytes_get_data(log, NULL) ?: "", g_bytes_get_size(log));
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);

    fl_warnings_foreach(text, add_warning, &(Reading){writer, failure, seen, 1});
    return g_hash_table_size(seen);
}

/* For what today's rules and run times no longer give. */
static void
add_stand_in(FlFindingWriter *writer, const FlFailure *run, FlFindingKind lane)
{
    g_autoptr(FlFinding) finding = fl_finding_new();

    finding->kind = lane;
    finding->fingerprint = g_strdup_printf("withdrawn notice %d", lane);
    finding->title = g_strdup_printf("A %s of %s that is no longer found",
                                     fl_cause_kind_to_string(fl_cause_kind_of(lane)),
                                     run->test ?: "a whole build");
    finding->category = g_strdup("code");
    finding->reason = g_strdup("The builds that count no longer show it.");
    fl_finding_writer_add(writer, run->id, 0, finding);
}

void
fl_withdrawn_add_findings(const FlEdition *edition, const FlAnchor *anchor)
{
    FlStore *store = edition->store;
    FlFindingKind lane = fl_store_get_run_lane(store, anchor->failure);

    if (lane == FL_FINDING_PLAIN)
        return;

    g_autoptr(GPtrArray) rows = fl_store_list_failure(store, anchor->failure);
    g_autoptr(FlFindingWriter) writer = fl_finding_writer_new(store);
    const FlFailure *run = rows->len > 0 ? rows->pdata[0] : NULL;

    if (run != NULL && !run->explained &&
        (lane != FL_FINDING_WARNING || add_warnings(store, writer, run->id) == 0))
        add_stand_in(writer, run, lane);
}
