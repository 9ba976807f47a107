#include <string.h>

#include "classifiers/slowdowns/together.h"

#define MOST 6
#define DAY 86400

/* A slowdown is written "commits:configurations", with a letter for each. The commits that best fit
 * its runs are capitals, and each commit is of the day that its place in the alphabet gives. */
typedef struct {
    const char *name;
    const char *slowdowns[MOST];
    const char *leaders; /* for each, the index of the one that leads its cause */
} Case;

static const Case cases[] = {
    {"same-range", {"BC:xyz", "BC:x"}, "00"},
    {"other-configurations", {"BC:x", "BC:y"}, "01"},
    {"other-range", {"BC:x", "DE:x"}, "01"},
    {"ranges-that-only-meet", {"ABC:x", "CDE:x"}, "01"},
    {"wider-range", {"ABCD:wxy", "BC:wxyz"}, "00"},
    {"wider-range-in-few", {"ABCD:x", "BC:xyz"}, "01"},
    {"narrowed-where-it-is-not-slow", {"ABCD:x", "BC:xy"}, "01"},
    {"three-tests-agree", {"ABCD:x", "BC:xy", "BC:xy", "BC:xy"}, "0000"},
    {"fits-elsewhere", {"Efg:x", "FG:x"}, "00"},
    {"fits-elsewhere-among-many", {"Efg:x", "FG:x", "B:x", "C:x"}, "0123"},
    {"fits-alike-among-many", {"eFG:x", "FG:x", "B:x", "C:x"}, "0023"},
    {"later-ones-split-nothing", {"Efg:x", "FG:x", "H:x", "I:x"}, "0023"},
};

static GArray *
draw_outlines(const char *slowdown)
{
    GString *hashes = g_string_new(NULL);
    GString *names = g_string_new(NULL);
    FlIncidentOutline outline = {0};

    for (; *slowdown != ':'; slowdown++) {
        gint64 line = g_ascii_tolower(*slowdown) - 'a' + 2;

        g_string_append_printf(hashes, "%-*c", FL_OUTLINE_HASH, g_ascii_tolower(*slowdown));
        outline.good = outline.good ?: (line - 1) * DAY;
        outline.onset = line * DAY;
        if (g_ascii_isupper(*slowdown)) {
            outline.likely_good = outline.likely_good ?: line - 1;
            outline.likely_bad = line;
        }
    }
    while (*++slowdown != '\0')
        g_string_append_printf(names, "%s%c", names->len > 0 ? "\n" : "", *slowdown);
    outline.commits = g_string_free(hashes, FALSE);
    outline.configurations = g_string_free(names, FALSE);
    return g_array_append_val(fl_outlines_new(), outline);
}

static void
test_together(gconstpointer data)
{
    const Case *self = data;
    char fingerprints[MOST][2] = {"0", "1", "2", "3", "4", "5"};
    char leaders[MOST + 1] = "";
    FlSignature signatures[MOST];
    g_autoptr(GPtrArray) outlines = g_ptr_array_new_with_free_func((GDestroyNotify)g_array_unref);
    g_autoptr(GArray) companions = g_array_new(FALSE, FALSE, sizeof(FlCompanion));

    for (guint i = 0; i < strlen(self->leaders); i++) {
        signatures[i] = (FlSignature){.fingerprint = fingerprints[i]};
        g_ptr_array_add(outlines, draw_outlines(self->slowdowns[i]));
        g_array_append_vals(companions, &(FlCompanion){&signatures[i], outlines->pdata[i]}, 1);
    }
    fl_together_find(companions);
    for (guint i = 0; i < companions->len; i++) {
        const FlCompanion *own = &g_array_index(companions, FlCompanion, i);

        leaders[own->signature - signatures] = (own->leader ?: own->signature)->fingerprint[0];
    }
    g_assert_cmpstr(leaders, ==, self->leaders);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *path = g_strconcat("/together/", cases[i].name, NULL);

        g_test_add_data_func(path, &cases[i], test_together);
    }
    return g_test_run();
}
