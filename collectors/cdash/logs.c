#include "collectors/cdash/logs.h"

#include "collectors/transfer.h"
#include "schema/records/error.h"

/* So many logs are in memory at a time. */
#define LOGS_IN_MEMORY 80

typedef struct {
    const FlCdashProtocol *protocol;
    GPtrArray *batches; /* each a GPtrArray of FlCdashTest, for one request */
} Wave;

static gboolean
wants_pass(const FlCdashBuild *build, const FlCdashTest *test, const FlCdashSink *sink)
{
    return test->status == FL_STATUS_PASSED && sink->wants_passing_log != NULL &&
           sink->wants_passing_log(build->site, build->name, build->row->start, test->name,
                                   sink->data);
}

gboolean
fl_cdash_wants_passing_logs(const FlCdashBuild *build, const FlCdashSink *sink)
{
    for (guint i = 0; i < build->tests->len; i++)
        if (wants_pass(build, g_ptr_array_index(build->tests, i), sink))
            return TRUE;
    return FALSE;
}

static gboolean
needs_log(const FlCdashBuild *build, guint index, const FlCdashSink *sink)
{
    const FlCdashTest *test = g_ptr_array_index(build->tests, index);
    /* A log comes with the exact spelling of the names. */
    gboolean for_names = test->numeric_name || (index == 0 && build->row->numeric_name);

    return fl_status_is_failure(test->status) || for_names || wants_pass(build, test, sink);
}

static void
add_to_wave(Wave *wave, FlCdashTest *test)
{
    GPtrArray *batch = wave->batches->len > 0 ? wave->batches->pdata[wave->batches->len - 1] : NULL;

    if (batch == NULL || batch->len == wave->protocol->logs_at_once ||
        ((FlCdashTest *)batch->pdata[0])->build != test->build) {
        batch = g_ptr_array_new();
        g_ptr_array_add(wave->batches, batch);
    }
    g_ptr_array_add(batch, test);
}

static json_t *
fetch_batch(FlCdashServer *server, guint index, gconstpointer data, GError **error)
{
    const Wave *wave = data;
    const GPtrArray *batch = g_ptr_array_index(wave->batches, index);
    g_autoptr(GError) failure = NULL;
    json_t *logs = wave->protocol->fetch_logs(server, batch, &failure);
    gboolean required = failure != NULL && failure->domain != FL_ERROR;

    for (guint i = 0; i < batch->len; i++)
        required |= fl_status_is_failure(((FlCdashTest *)batch->pdata[i])->status);
    if (logs != NULL || !required)
        return logs != NULL ? logs : json_null();
    g_propagate_error(error, g_steal_pointer(&failure));
    return NULL;
}

static gboolean
spool(FlCdashServer *server, FlCdashBuild *build, FlCdashTest *test, GError **error)
{
    if (fl_status_is_failure(test->status) && !test->has_log) {
        g_autofree char *name = fl_transfer_dup_quote(test->name);

        return fl_fail(error, FL_ERROR_NOT_FOUND, "CDash lists the test %s but does not show it",
                       name);
    }
    return fl_cdash_build_spool_test(build, test, server->address->server, error);
}

gboolean
fl_cdash_pull_logs(FlCdashServer *server, const FlCdashProtocol *protocol, FlCdashBuild *build,
                   const FlCdashSink *sink, GError **error)
{
    for (guint next = 0, spooled = 0; next < build->tests->len;) {
        g_autoptr(GPtrArray) batches =
            g_ptr_array_new_with_free_func((GDestroyNotify)g_ptr_array_unref);
        Wave wave = {protocol, batches};
        g_autoptr(json_t) replies = NULL;

        for (guint logs = 0; next < build->tests->len && logs < LOGS_IN_MEMORY; next++) {
            if (needs_log(build, next, sink)) {
                add_to_wave(&wave, g_ptr_array_index(build->tests, next));
                logs++;
            }
        }
        replies = fl_cdash_server_map(server, batches->len, fetch_batch, &wave, error);
        if (replies == NULL)
            return FALSE;
        for (guint i = 0; i < batches->len; i++)
            protocol->read_logs(build, g_ptr_array_index(batches, i), json_array_get(replies, i));
        for (; spooled < next; spooled++)
            if (!spool(server, build, g_ptr_array_index(build->tests, spooled), error))
                return FALSE;
    }
    return TRUE;
}
