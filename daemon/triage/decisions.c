#include "daemon/triage/decisions.h"

#include "daemon/cli/lookup.h"
#include "daemon/system/dates.h"
#include "schema/records/error.h"

void
fl_decisions_clear(FlDecisions *self)
{
    g_free(self->owner);
    g_free(self->issue);
    g_free(self->label);
    g_free(self->note);
    g_clear_pointer(&self->mutes, g_ptr_array_unref);
    g_free(self->culprit);
    g_strfreev(self->ruled_out);
    g_free(self->split);
    g_free(self->merge);
}

/* A duration is from now on, where other options count back. */
static gboolean
read_mute_end(const char *text, json_t *mute, GError **error)
{
    gint64 time = 0;

    if (g_ascii_strcasecmp(text, "spreads") == 0)
        return json_object_set_new(mute, "spreads", json_true()) == 0;
    if (fl_parse_duration(text, &time, NULL))
        time += fl_now();
    else if (!fl_parse_time(text, &time, NULL))
        return fl_fail(error, FL_ERROR_USAGE,
                       "--mute takes \"spreads\", a date such as 2027-03-01 or a duration such as "
                       "2w, not \"%s\"",
                       text);
    if (time <= fl_now())
        return fl_fail(error, FL_ERROR_USAGE, "--mute: %s is not in the future", text);
    return json_object_set_new(mute, "until", json_integer(time)) == 0;
}

static gboolean
add_mute(const GPtrArray *ends, json_t *bodies, GError **error)
{
    g_autoptr(json_t) mute = json_pack("{s:s}", "kind", "mute");

    for (guint i = 0; i < ends->len; i++) {
        if (!read_mute_end(ends->pdata[i], mute, error))
            return FALSE;
    }
    return ends->len == 0 || json_array_append(bodies, mute) == 0;
}

static void
add_text(json_t *bodies, const char *kind, const char *key, const char *text)
{
    if (text != NULL)
        json_array_append_new(bodies, json_pack("{s:s, s:s}", "kind", kind, key, text));
}

json_t *
fl_decisions_list(const FlDecisions *self, FlBackend *backend, GError **error)
{
    g_autoptr(json_t) bodies = json_array();
    g_autoptr(json_t) into =
        self->merge != NULL ? fl_lookup_cause(backend, self->merge, error) : NULL;

    if (self->merge != NULL && into == NULL)
        return NULL;
    if (self->label != NULL && self->issue == NULL) {
        fl_fail(error, FL_ERROR_USAGE, "--label goes with --issue");
        return NULL;
    }
    if (self->issue != NULL)
        json_array_append_new(bodies, json_pack("{s:s, s:s, s:s*}", "kind", "issue", "url",
                                                self->issue, "label", self->label));
    add_text(bodies, "culprit", "commit", self->culprit);
    for (char **commit = self->ruled_out; commit != NULL && *commit != NULL; commit++)
        json_array_append_new(bodies, json_pack("{s:s, s:s, s:b}", "kind", "culprit", "commit",
                                                *commit, "confirmed", FALSE));
    add_text(bodies, "split", "fingerprint", self->split);
    add_text(bodies, "note", "text", self->note);
    add_text(bodies, "owner", "owner", g_strcmp0(self->owner, "-") == 0 ? "" : self->owner);
    if (self->known)
        json_array_append_new(bodies, json_pack("{s:s}", "kind", "known"));
    if (!add_mute(self->mutes, bodies, error))
        return NULL;
    add_text(bodies, "merge", "into", fl_json_get_string(into, "id"));
    return g_steal_pointer(&bodies);
}

gboolean
fl_decision_record(FlBackend *backend, const json_t *causes, json_t *body, json_t *verdicts,
                   GError **error)
{
    g_auto(GStrv) ids = fl_json_dup_strv(causes, "id");
    gboolean several = json_array_size(causes) > 1;
    g_autofree char *path =
        several ? g_strdup("verdicts") : g_strconcat("/causes/", *ids, "/verdicts", NULL);
    g_autoptr(json_t) batch = json_pack(
        "{s:o, s:O}", "causes", fl_json_from_strv((const char *const *)ids), "verdict", body);
    g_autoptr(json_t) reply = fl_backend_post(backend, path, several ? batch : body, error);

    if (several)
        json_array_extend(verdicts, json_object_get(reply, "items"));
    else
        json_array_append(verdicts, reply);
    if (reply == NULL)
        g_prefix_error(error,
                       "the verdict \"%s\" was not recorded: ", fl_json_get_string(body, "kind"));
    return reply != NULL;
}
