#include "web/routes/events.h"

#include "classifiers/warnings/crowd.h"
#include "schema/read/causes.h"
#include "schema/read/incidents.h"
#include "schema/read/ranges.h"
#include "schema/read/warnings.h"
#include "web/routes/owners.h"
#include "web/routes/rows.h"

json_t *
fl_dup_incident_event_data(FlStore *store, const char *cause, FlAudience audience, gint64 ordinal)
{
    json_t *data = fl_read_event_data(store, cause, audience);
    json_t *incident = fl_read_incident(store, cause, ordinal, FALSE);
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);
    const FlCauseVerdict *culprit = triage != NULL && ordinal == 0 ? triage->culprit : NULL;
    g_autoptr(FlShortlist) shortlist =
        triage != NULL ? fl_dup_shortlist(store, triage, ordinal) : fl_shortlist_new(FALSE);
    gint64 others = fl_read_warnings_beside(store, cause, ordinal);

    if (others >= FL_CROWD_TOLD)
        fl_json_set(data, "others", json_integer(others));
    fl_add_shortlist(incident, shortlist,
                     fl_json_get_boolean(data, "perhaps_flaky") ? 0 : FL_BRIEF_SUSPECTS);
    fl_json_set(data, "incident", incident);
    if (triage != NULL)
        fl_add_owner(store, triage, data);
    fl_json_set(data, "culprit",
                culprit != NULL ? fl_read_commit(store, culprit->repo, culprit->commit) : NULL);
    return data;
}

json_t *
fl_dup_event_data(FlStore *store, const char *cause, FlAudience audience)
{
    return fl_dup_incident_event_data(store, cause, audience,
                                      fl_read_event_incident(store, cause, audience));
}

void
fl_strike_event_suspects(FlStore *store, json_t *event)
{
    json_t *incident = fl_json_get(fl_json_get(event, "data"), "incident");
    json_t *suspects = fl_json_get(incident, "suspects");

    if (json_array_size(suspects) == 0)
        return;

    g_autofree char *cause = fl_read_todays_id(store, fl_json_get_string(event, "cause"));
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);

    for (gsize i = json_array_size(suspects); triage != NULL && i-- > 0;) {
        if (!fl_triage_rules_out(triage, fl_json_get_string(json_array_get(suspects, i), "commit")))
            continue;
        json_array_remove(suspects, i);
        /* As in fl_shortlist_strike(). */
        if (i == 0)
            fl_json_set(incident, "clear_suspect", json_false());
    }
}

void
fl_update_event_owner(FlStore *store, json_t *event)
{
    g_autofree char *cause = fl_read_todays_id(store, fl_json_get_string(event, "cause"));
    g_autoptr(FlTriage) triage = fl_dup_triage(store, cause);
    json_t *data = fl_json_get(event, "data");
    g_autofree char *was = g_strdup(fl_json_get_string(data, "owner"));

    if (triage != NULL)
        fl_add_owner(store, triage, data);
    if (g_strcmp0(was, fl_json_get_string(data, "owner")) != 0)
        json_object_del(data, "assigned_by");
}
