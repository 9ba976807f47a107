#include "classifiers/causes/torn.h"

#include "classifiers/history/outline.h"
#include "classifiers/log/reports.h"

/* Whether no pass lies between the end of A and the onset of B. */
static gboolean
reaches(const FlIncidentOutline *a, const FlIncidentOutline *b)
{
    return a->ended == 0 || a->ended > b->good;
}

static gboolean
meet(const GArray *torn, const GArray *whole)
{
    for (guint i = 0; torn != NULL && whole != NULL && i < torn->len; i++) {
        for (guint j = 0; j < whole->len; j++) {
            const FlIncidentOutline *a = &g_array_index(torn, FlIncidentOutline, i);
            const FlIncidentOutline *b = &g_array_index(whole, FlIncidentOutline, j);

            if (fl_outlines_share_pair(a, b) && reaches(a, b) && reaches(b, a))
                return TRUE;
        }
    }
    return FALSE;
}

const FlSignature *
fl_torn_find_whole(const FlKinship *kinship, const FlSignature *signature)
{
    const FlSignature *whole = NULL;
    guint count = 0;

    if (signature->kind != FL_FINDING_REPORT || signature->weakness == NULL)
        return NULL;
    for (guint i = 0; i < kinship->signatures->len; i++) {
        const FlSignature *other = kinship->signatures->pdata[i];

        if (other->kind != FL_FINDING_REPORT || other->weakness != NULL || !other->counts ||
            !fl_report_is_of_defect(other->fingerprint, signature->weakness))
            continue;

        g_autofree char *half = g_strconcat(other->fingerprint, FL_REPORT_HALF, NULL);

        if (g_str_equal(half, signature->fingerprint))
            return other;
        if (meet(fl_kin_get_outlines(kinship, signature), fl_kin_get_outlines(kinship, other))) {
            whole = other;
            count++;
        }
    }
    return count == 1 ? whole : NULL;
}
