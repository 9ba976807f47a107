#include "classifiers/history/doubt.h"

#include "classifiers/history/chance.h"
#include "classifiers/history/order.h"

/* An incident is taken for a commit's once so many failures agree. It takes one more where the
 * incident before it has only just ended, and that may have been luck. */
#define CONVINCING_FAILURES 2

/* Until more is known, a cause that may be flaky is taken to fail every other time. */
#define ASSUMED_RATE 0.5

/* Failures agree unless one pair failed on code where another had passed again. */
static guint
count_agreeing_failures(const FlDraft *draft, const FlProjectView *project)
{
    guint all = 0;
    guint longest = 0;

    for (guint i = 0; i < draft->spells->len; i++) {
        const FlSpell *spell = fl_draft_get_spell(draft, i);

        /* A compiler seldom changes its mind, and a notice is not worth the doubt. */
        if (spell->pair->test == NULL || spell->pair->notice ||
            spell->failures > CONVINCING_FAILURES)
            return CONVINCING_FAILURES + 1;
        all += spell->failures;
        longest = MAX(longest, spell->failures);
    }
    for (guint i = 0; draft->fix != NULL && i < draft->last_bad->len; i++) {
        if (fl_order_includes(project, draft->last_bad->pdata[i], draft->fix))
            return longest;
    }
    return all;
}

static guint
count_passes(const FlDraft *draft)
{
    guint passes = 0;

    for (guint i = 0; i < draft->spells->len; i++)
        passes += fl_draft_get_spell(draft, i)->passes;
    return passes;
}

gboolean
fl_doubt_is_perhaps_flaky(GPtrArray *drafts, const FlProjectView *project)
{
    double proof = fl_chance_count_needed(ASSUMED_RATE, FL_LUCK);
    gboolean shaky = FALSE; /* the end of the incident before may have been luck */
    gboolean brief = FALSE; /* or that one was short, in one pair, and is not long over */
    gboolean doubtful = FALSE;

    for (guint i = 0; i < drafts->len; i++) {
        const FlDraft *draft = drafts->pdata[i];
        guint passes = count_passes(draft);
        guint failures = count_agreeing_failures(draft, project);

        /* A first failure is news, whatever it turns out to be. */
        doubtful = (brief || passes > 0) && passes < proof &&
                   failures < (guint)(CONVINCING_FAILURES + shaky);
        brief = doubtful ||
                (failures <= CONVINCING_FAILURES && draft->spells->len == 1 && passes < proof);
        shaky = doubtful || (brief && passes == 1);
    }
    return doubtful;
}
