#include "daemon/demo/builds.h"

#include <errno.h>
#include <string.h>

#include "schema/records/error.h"

typedef struct {
    const FlStory *story;
    const FlYamlNode *configuration;
    const char *name;
    const char *site;
    const char *request; /* NULL for a nightly build */
    const char *branch;  /* NULL for the default one */
    const char *revision;
    const char *stamp;
    double time;
    gint64 start;
    GRand *random;
} Build;

G_GNUC_PRINTF(2, 3)
static void
add_markup(GString *xml, const char *format, ...)
{
    va_list arguments;

    va_start(arguments, format);
    g_autofree char *markup = g_markup_vprintf_escaped(format, arguments);

    va_end(arguments);
    g_string_append(xml, markup);
}

/* Replaces PLACEHOLDER by VALUE, which it frees. */
static void
fill(GString *text, const char *placeholder, char *value)
{
    g_string_replace(text, placeholder, value, 0);
    g_free(value);
}

static gboolean
is_of_branch(const Build *self, const FlYamlNode *entry)
{
    return g_strcmp0(fl_story_get_text(entry, "branch", NULL), self->branch) == 0;
}

/* Whether a change or a trouble holds for this build. */
static gboolean
applies(const Build *self, const FlYamlNode *entry)
{
    return fl_story_matches(entry, "in", self->name) && is_of_branch(self, entry) &&
           self->time >= fl_story_get_number(entry, "from", 0) &&
           self->time < fl_story_get_number(entry, "until", G_MAXDOUBLE);
}

/* TROUBLE's log, with the details that differ from run to run. */
static char *
dup_log(const Build *self, const FlYamlNode *trouble, const char *test)
{
    GString *log = g_string_new(fl_story_get_text(trouble, "log", ""));

    fill(log, "{test}", g_strdup(test));
    fill(log, "{source}", g_strdup("/scratch/ci/sample"));
    fill(log, "{build}", g_strconcat("/scratch/ci/build/", self->name, NULL));
    fill(log, "{host}", g_strdup_printf("node%03d", g_rand_int_range(self->random, 1, 200)));
    fill(log, "{pid}", g_strdup_printf("%d", g_rand_int_range(self->random, 10000, 99999)));
    fill(log, "{index}", g_strdup_printf("%d", g_rand_int_range(self->random, 10, 64)));
    for (guint replaced = 1; replaced > 0;) {
        g_autofree char *address = g_strdup_printf("0x00007f3a%08x", g_rand_int(self->random));

        replaced = g_string_replace(log, "{address}", address, 1);
    }
    return g_string_free(log, FALSE);
}

static const FlYamlNode *
find_trouble(const Build *self, const char *test)
{
    const FlYamlNode *troubles = fl_story_get_section(self->story, "troubles");

    for (guint i = 0; i < fl_yaml_count(troubles); i++) {
        const FlYamlNode *trouble = fl_yaml_get_item(troubles, i);

        if (applies(self, trouble) && fl_story_matches(trouble, "tests", test) &&
            g_rand_double_range(self->random, 0, 100) <
                fl_story_get_number(trouble, "percent", 100))
            return trouble;
    }
    return NULL;
}

static GString *
begin_site(const Build *self)
{
    GString *xml = g_string_new(NULL);
    const FlYamlNode *packages = fl_story_get_section(self->story, "packages");

    add_markup(xml, "<Site Name=\"%s\" BuildName=\"%s\" BuildStamp=\"%s\" OSName=\"Linux\"",
               self->site, self->name, self->stamp);
    if (self->request != NULL)
        add_markup(xml, " ChangeId=\"%s\"", self->request);
    g_string_append(xml, ">\n");
    for (guint i = 0; i < packages->keys->len; i++) {
        const FlYamlNode *package = packages->keys->pdata[i];

        add_markup(xml, "<Subproject name=\"%s\"><Label>%s</Label></Subproject>\n", package->text,
                   package->text);
    }
    return xml;
}

static GString *
render_update(const Build *self)
{
    GString *xml = g_string_new(NULL);

    add_markup(xml,
               "<Update><Site>%s</Site><BuildName>%s</BuildName><BuildStamp>%s</BuildStamp>\n"
               "<StartTime>%" G_GINT64_FORMAT "</StartTime><UpdateType>GIT</UpdateType>\n"
               "<Revision>%s</Revision></Update>\n",
               self->site, self->name, self->stamp, self->start, self->revision);
    return xml;
}

static void
add_warnings(const Build *self, GString *xml)
{
    const FlYamlNode *warnings = fl_story_get_section(self->story, "warnings");

    for (guint i = 0; i < fl_yaml_count(warnings); i++) {
        const FlYamlNode *warning = fl_yaml_get_item(warnings, i);

        if (applies(self, warning))
            add_markup(xml, "<Warning><Text>%s</Text><PostContext>%s</PostContext></Warning>\n",
                       fl_story_get_text(warning, "text", ""),
                       fl_story_get_text(warning, "code", ""));
    }
}

static GString *
render_build(const Build *self)
{
    const FlYamlNode *troubles = fl_story_get_section(self->story, "troubles");
    GString *xml = begin_site(self);

    add_markup(xml, "<Build><StartBuildTime>%" G_GINT64_FORMAT "</StartBuildTime>\n", self->start);
    for (guint i = 0; i < fl_yaml_count(troubles); i++) {
        const FlYamlNode *trouble = fl_yaml_get_item(troubles, i);
        const char *target = fl_story_get_text(trouble, "target", NULL);

        if (target == NULL || !applies(self, trouble))
            continue;
        g_autofree char *log = dup_log(self, trouble, target);

        add_markup(xml,
                   "<Failure type=\"Error\"><Action><TargetName>%s</TargetName>"
                   "<Language>C++</Language><SourceFile>%s</SourceFile></Action>\n"
                   "<Result><StdErr>%s</StdErr><ExitCondition>1</ExitCondition></Result>"
                   "</Failure>\n",
                   target, fl_story_get_text(trouble, "source", ""), log);
    }
    add_warnings(self, xml);
    return g_string_append(xml, "</Build></Site>\n");
}

static void
add_measurement(GString *xml, const char *name, const char *value)
{
    add_markup(xml, "<NamedMeasurement name=\"%s\"><Value>%s</Value></NamedMeasurement>\n", name,
               value);
}

static char *
dup_seconds(const Build *self, const char *test)
{
    const FlYamlNode *slowdowns = fl_story_get_section(self->story, "slowdowns");
    double seconds = 2 + g_str_hash(test) % 40 + g_rand_int_range(self->random, 0, 100) / 100.0;

    for (guint i = 0; i < fl_yaml_count(slowdowns); i++) {
        const FlYamlNode *slowdown = fl_yaml_get_item(slowdowns, i);

        if (applies(self, slowdown) && fl_story_matches(slowdown, "tests", test))
            seconds *= fl_story_get_number(slowdown, "factor", 1);
    }
    return g_ascii_formatd(g_malloc(G_ASCII_DTOSTR_BUF_SIZE), G_ASCII_DTOSTR_BUF_SIZE, "%.2f",
                           seconds);
}

static void
add_test(const Build *self, GString *xml, const char *package, const char *subject)
{
    g_autofree char *test = g_strconcat(package, "_", subject, NULL);
    const FlYamlNode *trouble = find_trouble(self, test);
    gboolean unbuilt = fl_yaml_get(trouble, "target") != NULL;
    gboolean disabled = fl_yaml_get(trouble, "disabled") != NULL;
    const char *completion = "Completed";
    g_autofree char *output = NULL;
    g_autofree char *seconds = dup_seconds(self, test);

    add_markup(xml,
               "<Test Status=\"%s\"><Name>%s</Name>"
               "<FullCommandLine>/scratch/ci/build/%s/%s</FullCommandLine><Results>\n",
               trouble == NULL ? "passed" : (unbuilt || disabled ? "notrun" : "failed"), test,
               self->name, test);
    if (trouble == NULL) {
        output = g_strconcat(test, ": 12 checks\nEnd Result: TEST PASSED\n", NULL);
    } else if (disabled) {
        completion = "Disabled";
        output = g_strdup(completion);
    } else if (unbuilt) {
        completion = "Unable to find executable";
        output =
            g_strdup_printf("Unable to find executable: /scratch/ci/build/%s/%s", self->name, test);
    } else {
        output = dup_log(self, trouble, test);
        add_measurement(xml, "Exit Code", fl_story_get_text(trouble, "exit", "Failed"));
    }
    add_measurement(xml, "Execution Time", unbuilt || disabled ? "0" : seconds);
    add_measurement(xml, "Completion Status", completion);
    add_markup(xml,
               "<Measurement><Value>%s</Value></Measurement></Results>"
               "<Labels><Label>%s</Label></Labels></Test>\n",
               output, package);
}

static GString *
render_tests(const Build *self)
{
    const FlYamlNode *packages = fl_story_get_section(self->story, "packages");
    GString *xml = begin_site(self);

    add_markup(xml, "<Testing><StartTestTime>%" G_GINT64_FORMAT "</StartTestTime>\n", self->start);
    for (guint i = 0; i < packages->keys->len; i++) {
        const FlYamlNode *package = packages->keys->pdata[i];
        g_auto(GStrv) subjects = fl_yaml_dup_strings(packages->items->pdata[i]);

        for (GStrv subject = subjects; *subject != NULL; subject++)
            add_test(self, xml, package->text, *subject);
    }
    return g_string_append(xml, "</Testing></Site>\n");
}

/* NOTE with the configuration's values, and the changes made so far. */
static char *
dup_note(const Build *self, const FlYamlNode *note)
{
    const FlYamlNode *changes = fl_story_get_section(self->story, "changes");
    GString *text = g_string_new(note->text);

    for (guint i = 0; i < self->configuration->keys->len; i++) {
        const FlYamlNode *key = self->configuration->keys->pdata[i];
        g_autofree char *placeholder = g_strconcat("{", key->text, "}", NULL);

        if (strstr(text->str, placeholder) != NULL)
            fill(text, placeholder,
                 g_strdup(fl_story_get_text(self->configuration, key->text, "")));
    }
    for (guint i = 0; i < fl_yaml_count(changes); i++) {
        const FlYamlNode *change = fl_yaml_get_item(changes, i);

        if (applies(self, change))
            g_string_replace(text, fl_story_get_text(change, "before", ""),
                             fl_story_get_text(change, "after", ""), 1);
    }
    return g_string_free(text, FALSE);
}

static GString *
render_notes(const Build *self)
{
    const FlYamlNode *notes = fl_story_get_section(self->story, "notes");
    GString *xml = g_string_append(begin_site(self), "<Notes>\n");

    for (guint i = 0; i < notes->keys->len; i++) {
        const FlYamlNode *name = notes->keys->pdata[i];
        g_autofree char *text = dup_note(self, notes->items->pdata[i]);

        add_markup(xml, "<Note Name=\"%s\"><Text>%s</Text></Note>\n", name->text, text);
    }
    return g_string_append(xml, "</Notes></Site>\n");
}

static gboolean
write_parts(const Build *self, const char *root, GError **error)
{
    static const struct {
        const char *file;
        GString *(*render)(const Build *self);
    } parts[] = {{"Update.xml", render_update},
                 {"Build.xml", render_build},
                 {"Test.xml", render_tests},
                 {"Notes.xml", render_notes}};
    g_autofree char *folder = g_build_filename(root, self->name, self->stamp, NULL);

    if (g_mkdir_with_parents(folder, 0700) != 0)
        return fl_fail(error, FL_ERROR_STORAGE, "cannot make %s: %s", folder, g_strerror(errno));
    for (gsize i = 0; i < G_N_ELEMENTS(parts); i++) {
        g_autofree char *path = g_build_filename(folder, parts[i].file, NULL);
        g_autoptr(GString) xml = parts[i].render(self);

        g_string_prepend(xml, "<?xml version=\"1.0\" encoding=\"UTF-8\"?>\n");
        if (!g_file_set_contents_full(path, xml->str, -1, G_FILE_SET_CONTENTS_NONE, 0600, error))
            return FALSE;
    }
    return TRUE;
}

/* The newest commit that the build can have checked out. */
static const char *
find_revision(const Build *self, GStrv hashes)
{
    const FlYamlNode *commits = fl_story_get_section(self->story, "commits");
    const char *revision = hashes[0];

    for (guint i = 0; i < fl_yaml_count(commits); i++) {
        const FlYamlNode *commit = fl_yaml_get_item(commits, i);

        if (fl_story_get_number(commit, "at", 0) <= self->time && is_of_branch(self, commit) &&
            g_strcmp0(fl_story_get_text(commit, "request", NULL), self->request) == 0)
            revision = hashes[i];
    }
    return revision;
}

static gboolean
runs_on(const FlYamlNode *configuration, guint night)
{
    g_autofree char *number = g_strdup_printf("%u", night);

    if (fl_yaml_get(configuration, "only_on") != NULL)
        return fl_story_matches(configuration, "only_on", number);
    return !fl_story_matches(configuration, "not_on", number);
}

static gboolean
write_build(const FlStory *story, const FlYamlNode *configuration, guint night, GStrv hashes,
            const char *root, GError **error)
{
    Build build = {.story = story,
                   .configuration = configuration,
                   .name = fl_story_get_text(configuration, "name", ""),
                   .site = fl_story_get_text(configuration, "site", ""),
                   .request = fl_story_get_text(configuration, "request", NULL),
                   .branch = fl_story_get_text(configuration, "branch", NULL),
                   .time = night + fl_story_get_number(configuration, "at", 0)};

    build.start = fl_story_to_seconds(story, build.time);
    g_autoptr(GDateTime) start = g_date_time_new_from_unix_utc(build.start);
    g_autofree char *stamp = g_date_time_format(
        start, build.request != NULL ? "%Y%m%d-%H%M-Pull Request" : "%Y%m%d-%H%M-Nightly");
    g_autoptr(GRand) random = g_rand_new_with_seed(g_str_hash(build.name) + night);

    build.stamp = stamp;
    build.random = random;
    build.revision = find_revision(&build, hashes);
    return write_parts(&build, root, error);
}

gboolean
fl_demo_write_builds(const FlStory *story, GStrv hashes, const char *root, GError **error)
{
    const FlYamlNode *configurations = fl_story_get_section(story, "configurations");

    for (guint i = 0; i < fl_yaml_count(configurations); i++) {
        const FlYamlNode *configuration = fl_yaml_get_item(configurations, i);

        for (guint night = 0; night < story->nights; night++) {
            if (runs_on(configuration, night) &&
                !write_build(story, configuration, night, hashes, root, error))
                return FALSE;
        }
    }
    return TRUE;
}
