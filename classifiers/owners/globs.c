#include "classifiers/owners/globs.h"

#include <fnmatch.h>
#include <string.h>

#define ANY_FOLDERS "**"

GStrv
fl_path_glob_new(const char *pattern, FlGlobDialect dialect)
{
    gboolean github = dialect == FL_GLOB_GITHUB;
    const char *slash = strchr(pattern, '/');
    gboolean rooted = slash == pattern || (github && slash != NULL && slash[1] != '\0');
    g_autoptr(GStrvBuilder) steps = g_strv_builder_new();
    g_autoptr(GString) text = g_string_new(pattern);

    if (github) {
        g_string_replace(text, "\\[", "[", 0);
        g_string_replace(text, "[", "\\[", 0);
    }
    if (g_str_has_suffix(text->str, "/" ANY_FOLDERS) && github)
        g_string_append(text, "/*");
    else if (g_str_has_suffix(text->str, "/" ANY_FOLDERS) || g_str_equal(text->str, ANY_FOLDERS))
        g_string_truncate(text, text->len - 1); /* to GitLab it is special only before a slash */
    else if (g_str_has_suffix(text->str, "/"))
        g_string_append(text, ANY_FOLDERS "/*");
    else if (github && !g_str_has_suffix(text->str, "/*"))
        g_string_append(text, "/" ANY_FOLDERS);

    g_auto(GStrv) names = g_strsplit(text->str, "/", -1);

    if (!rooted)
        g_strv_builder_add(steps, ANY_FOLDERS);
    for (char **name = names; *name != NULL; name++) {
        if (**name != '\0')
            g_strv_builder_add(steps, *name);
    }
    return g_strv_builder_end(steps);
}

/* Most steps are plain names, and fnmatch() converts both texts to wide characters first. */
static gboolean
step_matches(const char *step, const char *name)
{
    for (; *step != '*' && *step != '?' && *step != '[' && *step != '\\'; step++, name++) {
        if (*step != *name || *step == '\0')
            return *step == *name;
    }

    const char *plain = step + strspn(step, "*?");

    return memmem(name, strlen(name), plain, strcspn(plain, "*?[\\")) != NULL &&
           fnmatch(step, name, 0) == 0;
}

/* Only the last ANY_FOLDERS is ever tried again, so no pattern takes long. */
gboolean
fl_path_glob_matches(char *const *glob, char *const *names)
{
    char *const *glob_again = NULL;
    char *const *names_again = NULL;

    while (*names != NULL) {
        if (g_strcmp0(*glob, ANY_FOLDERS) == 0) {
            glob_again = ++glob;
            names_again = names;
        } else if (*glob != NULL && step_matches(*glob, *names)) {
            glob++;
            names++;
        } else if (glob_again != NULL) {
            glob = glob_again;
            names = ++names_again;
        } else {
            return FALSE;
        }
    }
    while (g_strcmp0(*glob, ANY_FOLDERS) == 0)
        glob++;
    return *glob == NULL;
}

gboolean
fl_name_glob_matches(const char *glob, const char *text)
{
    gsize plain = strcspn(glob, "*?[\\");

    if (text != NULL && g_str_is_ascii(glob) && g_ascii_strncasecmp(glob, text, plain) != 0)
        return FALSE;
    return text != NULL && (g_str_equal(glob, text) || fnmatch(glob, text, FNM_CASEFOLD) == 0);
}

gboolean
fl_configuration_glob_matches(const char *glob, const char *site, const char *name)
{
    g_autofree char *both = g_strconcat(site ?: "", "/", name, NULL);

    return fl_name_glob_matches(glob, name) || fl_name_glob_matches(glob, both);
}
