#include "classifiers/slowdowns/together.h"

typedef struct {
    const char *name;
    /* Of two slowdowns; each letter is a commit, or a configuration. */
    const char *commits[2];
    const char *configurations[2];
    gboolean together;
} Case;

static const Case cases[] = {
    {"same-range", {"bc", "bc"}, {"xyz", "x"}, TRUE},
    {"other-configurations", {"bc", "bc"}, {"x", "y"}, FALSE},
    {"other-range", {"bc", "de"}, {"x", "x"}, FALSE},
    {"wider-range", {"abcd", "bc"}, {"xy", "xyz"}, TRUE},
    {"wider-range-in-few", {"abcd", "bc"}, {"x", "xyz"}, FALSE},
    {"ranges-that-only-meet", {"abc", "cde"}, {"x", "x"}, FALSE},
};

static GArray *
draw_outlines(const char *commits, const char *configurations)
{
    GString *hashes = g_string_new(NULL);
    GString *names = g_string_new(NULL);

    for (; *commits != '\0'; commits++)
        g_string_append_printf(hashes, "%-*c", FL_OUTLINE_HASH, *commits);
    for (; *configurations != '\0'; configurations++)
        g_string_append_printf(names, "%s%c", names->len > 0 ? "\n" : "", *configurations);

    FlIncidentOutline outline = {.onset = 2,
                                 .good = 1,
                                 .commits = g_string_free(hashes, FALSE),
                                 .configurations = g_string_free(names, FALSE)};

    return g_array_append_val(fl_outlines_new(), outline);
}

static void
test_together(gconstpointer data)
{
    const Case *self = data;
    const FlSignature signatures[] = {{.fingerprint = "a"}, {.fingerprint = "b"}};
    g_autoptr(GArray) first = draw_outlines(self->commits[0], self->configurations[0]);
    g_autoptr(GArray) second = draw_outlines(self->commits[1], self->configurations[1]);
    const FlCompanion both[] = {{&signatures[0], first}, {&signatures[1], second}};
    g_autoptr(GArray) companions = g_array_new(FALSE, FALSE, sizeof(FlCompanion));

    fl_together_find(g_array_append_vals(companions, both, G_N_ELEMENTS(both)));
    for (guint i = 0; i < companions->len; i++) {
        const FlCompanion *own = &g_array_index(companions, FlCompanion, i);

        g_assert_true(own->leader ==
                      (self->together && own->signature != signatures ? signatures : NULL));
    }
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
