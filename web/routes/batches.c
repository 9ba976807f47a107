/* One decision about several causes. */
#include "schema/decisions/verdicts.h"
#include "schema/read/causes.h"
#include "schema/read/verdicts.h"
#include "schema/records/error.h"
#include "web/routes/answers.h"

/* Today's ids of the call's causes, each once, and without one that they are to be merged into. */
static json_t *
list_batch_causes(const FlCall *call, const json_t *decision, GError **error)
{
    g_autofree char *into = fl_read_todays_id(call->store, fl_json_get_string(decision, "into"));
    g_autoptr(json_t) causes = json_array();
    json_t *id = NULL;
    gsize i = 0;

    json_array_foreach (json_object_get(call->body, "causes"), i, id) {
        g_autofree char *cause = fl_read_todays_id(call->store, json_string_value(id));

        if (cause == NULL) {
            fl_fail(error, FL_ERROR_INVALID, "\"causes\": this project has no cause \"%s\"",
                    json_string_value(id));
            return NULL;
        }
        if (g_strcmp0(cause, into) != 0 && !fl_json_holds(causes, cause))
            json_array_append_new(causes, json_string(cause));
    }
    return g_steal_pointer(&causes);
}

json_t *
fl_answer_batch_verdict(const FlCall *call, GError **error)
{
    FlCall single = *call;
    gint64 last = fl_store_get_last_verdict(call->store);

    single.body = json_object_get(call->body, "verdict");

    g_autoptr(json_t) causes = list_batch_causes(call, single.body, error);

    if (causes == NULL)
        return NULL;
    for (gsize i = 0; i < json_array_size(causes); i++) {
        single.cause = json_string_value(json_array_get(causes, i));

        g_autoptr(json_t) verdict = fl_answer_cause_verdict(&single, error);

        if (verdict == NULL)
            return NULL;
    }

    gint64 batch = fl_store_bundle_verdicts(call->store, last);
    g_autoptr(GArray) ids = fl_store_list_batch(call->store, batch);
    json_t *items = json_array();

    for (guint i = 0; batch != 0 && i < ids->len; i++)
        json_array_append_new(items, fl_read_verdict(call->store, g_array_index(ids, gint64, i)));
    return json_pack("{s:o, s:o}", "batch", fl_json_id(batch), "items", items);
}
