/* One text as each kind of note, as a build's name, and as each value that people type. */
#include "tests/fuzz/fuzz.h"

#include "classifiers/builds/names.h"
#include "classifiers/builds/revisions.h"
#include "classifiers/builds/settings.h"
#include "collectors/git/repo.h"
#include "collectors/url.h"
#include "daemon/system/dates.h"
#include "schema/records/links.h"

static void
read_as_typed(const char *text)
{
    gint64 seconds = 0;

    fl_parse_time(text, &seconds, NULL);
    fl_stamp_get_group(text);
    g_free(fl_url_dup_public(text));
    g_free(fl_url_dup_origin(text, NULL));
    g_free(fl_link_dup_web(text));
    g_free(fl_link_dup_without_credentials(text));
    fl_link_find_request(text);
    g_strfreev(fl_repo_split_range(text, NULL));
}

int
LLVMFuzzerTestOneInput(const uint8_t *data, size_t size)
{
    static const char *const kinds[] = {FL_NOTE_CONSOLE, FL_NOTE_CONFIGURE_COMMAND, FL_NOTE_SYSTEM,
                                        FL_NOTE_UPDATES, "modules.txt"};
    g_autofree char *text = g_utf8_make_valid(size > 0 ? (const char *)data : "", (gssize)size);
    g_autoptr(GPtrArray) notes = g_ptr_array_new_with_free_func((GDestroyNotify)fl_note_free);
    g_autoptr(FlRevisionRules) rules = fl_revision_rules_new(NULL, NULL);
    g_autoptr(FlNames) names = fl_names_new(NULL, NULL);
    g_autoptr(FlIdentity) identity = fl_names_identify(names, text, text, text, NULL);
    g_autoptr(GPtrArray) settings = NULL;
    g_autoptr(GArray) changes = NULL;

    read_as_typed(text);
    for (gsize i = 0; i < G_N_ELEMENTS(kinds); i++)
        g_ptr_array_add(notes, fl_note_new(kinds[i], text));
    g_ptr_array_unref(fl_revisions_find(rules, notes));
    g_ptr_array_unref(fl_updates_find(notes));
    settings = fl_settings_find(notes);
    changes = fl_settings_compare(settings, settings);
    g_assert_cmpuint(changes->len, ==, 0);
    g_assert_true(g_utf8_validate(identity->name, -1, NULL));
    for (guint i = 0; i < settings->len; i++) {
        const FlSetting *setting = settings->pdata[i];

        g_assert_true(g_utf8_validate(setting->name, -1, NULL));
        g_assert_true(g_utf8_validate(setting->value, -1, NULL));
    }
    return 0;
}
