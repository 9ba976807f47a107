#include "daemon/service/roster.h"

#include "daemon/notify/notifier.h"
#include "daemon/system/dates.h"
#include "schema/facts/roster.h"

static json_t *
list_sources(const FlConfig *config)
{
    json_t *sources = json_array();

    for (guint i = 0; i < config->sources->len; i++) {
        const FlSource *source = &g_array_index(config->sources, FlSource, i);
        g_autofree char *name = fl_source_dup_name(source);

        json_array_append_new(sources,
                              json_pack("{s:s, s:s, s:I}", "project", source->project, "name", name,
                                        "interval", (json_int_t)source->interval));
    }
    return sources;
}

static json_t *
list_notifiers(const FlConfig *config)
{
    json_t *names = json_array();

    for (guint i = 0; i < config->notifiers->len; i++) {
        const FlNotifier *notifier = g_ptr_array_index(config->notifiers, i);

        json_array_append_new(names, json_string(notifier->name));
    }
    return names;
}

static void
tell_of_unsent(const json_t *retired)
{
    const json_t *notifier = NULL;
    gsize i = 0;

    json_array_foreach (retired, i, notifier) {
        gint64 waiting = fl_json_get_integer(notifier, "waiting");

        if (waiting > 0)
            g_message("notifier %s has left the configuration with %" G_GINT64_FORMAT
                      " unsent message%s; give a notifier that name to have them sent",
                      fl_json_get_string(notifier, "name"), waiting, waiting == 1 ? "" : "s");
    }
}

gboolean
fl_roster_record(const FlConfig *config, gboolean daemon, FlStore *store, GError **error)
{
    g_autofree char *path =
        config->file != NULL ? g_canonicalize_filename(config->file, NULL) : NULL;
    FlLister lister = {path, daemon, fl_now()};
    g_autoptr(json_t) sources = list_sources(config);
    g_autoptr(json_t) names = list_notifiers(config);
    g_autoptr(json_t) retired = NULL;

    fl_store_begin(store);
    fl_store_set_sources(store, &lister, sources);
    retired = fl_store_set_notifiers(store, &lister, names);
    if (!fl_store_commit(store, error))
        return FALSE;
    tell_of_unsent(retired);
    return TRUE;
}
