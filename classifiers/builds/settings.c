#include "classifiers/builds/settings.h"

#include "classifiers/builds/options.h"
#include "classifiers/builds/text.h"
#include "schema/records/redacted.h"

/* The names of the FL_SETTING_SOURCE entries. There is also a "-D<name>" for each option on the
 * configure command. */
#define SOURCE_CACHE "cache"
#define SOURCE_COMMAND "command"
#define SOURCE_MODULES "modules"
#define SOURCE_VARIABLES "variables"

static int
compare_settings(gconstpointer left, gconstpointer right, gpointer data)
{
    const FlSetting *a = left, *b = right;

    return strcmp(a->kind, b->kind) ?: strcmp(a->name, b->name);
}

/* SETTINGS is a set of FlSetting, in which a new value replaces the old. */
static void
put(GTree *settings, const char *kind, const char *name, const char *value)
{
    g_tree_replace(settings, fl_setting_new(kind, name, value), NULL);
}

/* Reads "NAME:TYPE=value" or "NAME=value", and returns NAME if it is an option worth keeping. */
static char *
put_option(GTree *settings, const char *definition)
{
    const char *equals = strchr(definition, '=');
    g_autofree char *name = equals != NULL ? g_strndup(definition, equals - definition) : NULL;
    char *colon = name != NULL ? strrchr(name, ':') : NULL;
    g_autofree char *value = NULL;

    if (name == NULL)
        return NULL;
    if (colon != NULL)
        *colon = '\0';
    if (g_str_equal(name, FL_SOURCE_TEST_TIMEOUT) || g_str_equal(name, FL_SOURCE_DART_TIMEOUT))
        put(settings, FL_SETTING_SOURCE, name, equals + 1);
    value = fl_option_dup_steady(name, colon != NULL ? colon + 1 : "", equals + 1);
    if (value == NULL)
        return NULL;
    put(settings, "option", name, value);
    return g_steal_pointer(&name);
}

static void
read_command(const FlNote *note, GTree *settings)
{
    g_auto(GStrv) words = NULL;

    if (!g_shell_parse_argv(note->text, NULL, &words, NULL))
        return;
    put(settings, FL_SETTING_SOURCE, SOURCE_COMMAND, "");
    for (char **word = words; *word != NULL; word++) {
        g_autofree char *name = NULL;

        if (strcmp(*word, "-D") == 0 && word[1] != NULL)
            name = put_option(settings, *++word);
        else if (g_str_has_prefix(*word, "-D"))
            name = put_option(settings, *word + 2);
        if (name != NULL) {
            g_autofree char *mark = g_strconcat("-D", name, NULL);

            put(settings, FL_SETTING_SOURCE, mark, "");
        }
    }
}

/* A cache is known by its lines, since drivers give their excerpts any name. Those of a script
 * that writes one still hold ${variables}. */
static void
read_cache(const FlNote *note, GPtrArray *lines, GTree *settings)
{
    if (fl_note_is_log(note) || g_str_has_suffix(note->name, ".cmake"))
        return;
    for (guint i = 0; i < lines->len; i++) {
        const char *line = g_strchug(lines->pdata[i]);

        if (fl_regex_matches(FL_REGEX("^\\w[\\w.+-]*:(BOOL|STRING|(FILE)?PATH|UNINITIALIZED)="),
                             line)) {
            g_free(put_option(settings, line));
            put(settings, FL_SETTING_SOURCE, SOURCE_CACHE, "");
        }
    }
}

static void
put_module(GTree *settings, const char *module)
{
    /* openmpi/4.0.1/gcc/7.2.0, mpi/openmpi/4.0.1, openmpi@4.0.1 or openmpi-4.0.1-gcc-7.2.0 */
    g_autofree char *name =
        fl_regex_dup_capture(FL_REGEX("^(?|(.+?)[/@]v?\\d|(.+)/|(.+?)-\\d+\\.\\d|(.+))"), module);
    const char *rest = name != NULL ? module + strlen(name) : "";
    g_autofree char *version = fl_option_dup_steady("", "", *rest != '\0' ? rest + 1 : "loaded");

    if (name != NULL)
        put(settings, "module", name, version);
}

/* Adds the modules on LINE, "1) gcc/12 (m)  2) ucx/1.13" or a lone name, or returns FALSE. */
static gboolean
read_module_line(const char *line, GPtrArray *modules)
{
    GRegex *entry = FL_REGEX("(?|(?<!\\S)\\d+\\) +([^\\s(<{:]+)"
                             "|^\\s*(\\w[\\w.+/@-]*)(?: ?[(<]\\S*[)>])?$)");
    g_autoptr(GMatchInfo) match = NULL;
    guint before = modules->len;

    if (!fl_regex_matches(FL_REGEX("^\\s*(\\d+\\) |\\S+( [(<]\\S*[)>])?$)"), line))
        return FALSE;
    for (g_regex_match(entry, line, 0, &match); g_match_info_matches(match);
         g_match_info_next(match, NULL))
        g_ptr_array_add(modules, g_match_info_fetch(match, 1));
    return modules->len > before;
}

/* The last list in LINES. `module --terse list` prints no header, so a note may be just that. */
static GPtrArray *
dup_modules(const FlNote *note, GPtrArray *lines)
{
    GPtrArray *modules = g_ptr_array_new_with_free_func(g_free);
    gboolean listing =
        fl_regex_matches(FL_REGEX("(?i)module(?!.*\\.(cmake|sh)$)"), fl_note_get_file_name(note));

    for (guint i = 0; i < lines->len; i++) {
        const char *line = lines->pdata[i];
        g_autofree char *joined = fl_regex_dup_capture(
            FL_REGEX("^(?:export |declare -x )?LOADEDMODULES=[\"']?([^\"'$]*)"), line);

        if (joined != NULL) {
            g_auto(GStrv) names = g_strsplit(joined, ":", -1);

            g_ptr_array_set_size(modules, 0);
            for (char **name = names; *name != NULL; name++)
                g_ptr_array_add(modules, g_strdup(*name));
        } else if (strcasestr(line, "Currently Loaded Module") != NULL) {
            g_ptr_array_set_size(modules, 0);
            read_module_line(strchr(line, ':') != NULL ? strrchr(line, ':') + 1 : "", modules);
            listing = TRUE;
        } else if (listing && *line != '\0') {
            listing = read_module_line(line, modules);
        }
    }
    return modules;
}

static void
read_modules(const FlNote *note, GPtrArray *lines, GTree *settings)
{
    g_autoptr(GPtrArray) modules = dup_modules(note, lines);

    for (guint i = 0; i < modules->len; i++)
        put_module(settings, modules->pdata[i]);
    if (modules->len == 0)
        return;
    put(settings, FL_SETTING_SOURCE, SOURCE_MODULES, fl_note_is_log(note) ? note->name : "note");
    g_ptr_array_add(modules, NULL);

    g_autofree char *loaded = g_strjoinv(" ", (char **)modules->pdata);

    put(settings, FL_SETTING_SOURCE, FL_SOURCE_LOADED, loaded);
}

/* Most of an environment is job numbers and node names, so only known switches are kept. */
static void
read_variable(const char *line, GTree *settings)
{
    g_autoptr(GMatchInfo) match = NULL;
    g_autofree char *name = NULL;
    g_autofree char *value = NULL;
    g_autofree char *steady = NULL;

    if (!g_regex_match(
            FL_REGEX(
                "^(?:export |declare -x )?(OMPI_MCA_(?:pml|btl|mtl|osc|coll|io)"
                "|UCX_(?:TLS|MEM\\w+|RNDV\\w+|RCACHE\\w+)|FI_PROVIDER|I_MPI_FABRICS|HSA_XNACK"
                "|OMP_(?:NUM_THREADS|PROC_BIND|PLACES|STACKSIZE)|\\w+_(?:GPU|CUDA)_AWARE_MPI"
                "|MPICH_GPU_SUPPORT_ENABLED|CUDA_(?:LAUNCH_BLOCKING|MANAGED_FORCE_DEVICE_ALLOC)"
                "|(?:A|L|T|UB)SAN_OPTIONS)=[\"']?([^\"']*)"),
            line, 0, &match))
        return;
    name = g_match_info_fetch(match, 1);
    value = g_match_info_fetch(match, 2);
    steady = fl_option_dup_steady("", "", value);
    put(settings, "variable", name, steady);
    put(settings, FL_SETTING_SOURCE, SOURCE_VARIABLES, "");
}

static void
read_compiler(const char *line, GTree *settings)
{
    g_autoptr(GMatchInfo) match = NULL;

    if (g_regex_match(FL_REGEX("^-- (?|The (\\w+) compiler identification is (.+)"
                               "|(CMAKE_\\w+_COMPILER_(?:ID|VERSION)) ?= ?'(.+)')"),
                      line, 0, &match)) {
        g_autofree char *name = g_match_info_fetch(match, 1);
        g_autofree char *value = g_match_info_fetch(match, 2);

        put(settings, "compiler", name, value);
    }
}

static void
read_system(const char *line, GTree *settings)
{
    g_auto(GStrv) pair = g_strsplit(line, "=", 2);

    if (g_strv_length(pair) != 2 || *pair[1] == '\0')
        return;
    /* The nodes of one cluster take kernel patches at different times: 5.14.0-362.8.1.el9_3.x86_64
     * becomes 5.14.0.el9_3. */
    if (strcmp(pair[0], "OSRelease") == 0)
        fl_regex_substitute(FL_REGEX("^(\\d+\\.\\d+\\.\\d+)-(?:.*?(\\.(?:el|fc)\\d\\w*))?.*"),
                            &pair[1], "\\1\\2");
    put(settings, g_str_has_prefix(pair[0], "Compiler") ? "compiler" : "os", pair[0], pair[1]);
}

static void
read_note(const FlNote *note, GTree *settings)
{
    g_autoptr(GPtrArray) lines = fl_note_dup_lines(note);

    if (strcmp(note->name, FL_NOTE_SYSTEM) == 0) {
        for (guint i = 0; i < lines->len; i++)
            read_system(lines->pdata[i], settings);
        return;
    }
    read_modules(note, lines, settings);
    for (guint i = 0; i < lines->len; i++)
        if (fl_note_is_log(note))
            read_compiler(lines->pdata[i], settings);
        else
            read_variable(lines->pdata[i], settings);
    read_cache(note, lines, settings);
}

static gboolean
add_to_list(gpointer setting, gpointer unused, gpointer list)
{
    const FlSetting *found = setting;

    g_ptr_array_add(list, fl_setting_new(found->kind, found->name, found->value));
    return FALSE;
}

GPtrArray *
fl_settings_find(GPtrArray *notes)
{
    g_autoptr(GTree) settings =
        g_tree_new_full(compare_settings, NULL, (GDestroyNotify)fl_setting_free, NULL);
    g_autoptr(GPtrArray) ordered = fl_notes_dup_ordered(notes);
    GPtrArray *list = g_ptr_array_new_with_free_func((GDestroyNotify)fl_setting_free);

    /* The command goes first, since the cache says what became of it. */
    for (guint i = 0; i < ordered->len; i++)
        if (strcmp(((FlNote *)ordered->pdata[i])->name, FL_NOTE_CONFIGURE_COMMAND) == 0)
            read_command(ordered->pdata[i], settings);
    for (guint i = 0; i < ordered->len; i++)
        read_note(ordered->pdata[i], settings);
    g_tree_foreach(settings, add_to_list, list);
    return list;
}

static int
compare_with_entry(const void *key, const void *entry)
{
    return compare_settings(key, *(FlSetting *const *)entry, NULL);
}

static const char *
get_source(GPtrArray *settings, const char *name)
{
    FlSetting key = {FL_SETTING_SOURCE, (char *)name};
    FlSetting **found = settings->len == 0 ? NULL
                                           : bsearch(&key, settings->pdata, settings->len,
                                                     sizeof(gpointer), compare_with_entry);

    return found != NULL ? (*found)->value : NULL;
}

static gboolean
share_source(GPtrArray *a, GPtrArray *b, const char *name)
{
    return get_source(a, name) != NULL && g_strcmp0(get_source(a, name), get_source(b, name)) == 0;
}

/* Whether it means anything that SETTING is in HOLDER and not in OTHER. */
static gboolean
is_telling(const FlSetting *setting, GPtrArray *holder, GPtrArray *other)
{
    g_autofree char *mark = g_strconcat("-D", setting->name, NULL);

    if (strcmp(setting->kind, "module") == 0)
        return share_source(holder, other, SOURCE_MODULES);
    if (strcmp(setting->kind, "variable") == 0)
        return share_source(holder, other, SOURCE_VARIABLES);
    if (strcmp(setting->kind, "option") != 0)
        return FALSE;
    /* Commits add entries to the cache all the time. The command shows which ones a person set;
     * without it, only a switch that is on is worth a mention. */
    if (share_source(holder, other, SOURCE_COMMAND))
        return get_source(holder, mark) != NULL;
    return share_source(holder, other, SOURCE_CACHE) && strcmp(setting->value, "ON") == 0;
}

/* Whether the option's change only repeats a module's: /opt/openmpi/4.0.1/bin/mpicc. */
static gboolean
echoes_module(const FlSettingChange *option, GArray *changes)
{
    if (strcmp(option->kind, "option") != 0 || strchr(option->before, '/') == NULL)
        return FALSE;
    /* Sorted by kind, the modules come before the options. */
    for (guint i = 0; i < changes->len; i++) {
        const FlSettingChange *module = &g_array_index(changes, FlSettingChange, i);

        if (strcmp(module->kind, "option") == 0)
            break;
        if (strcmp(module->kind, "module") == 0 && module->before != NULL &&
            module->after != NULL && strstr(option->before, module->before) != NULL &&
            strstr(option->after, module->after) != NULL)
            return TRUE;
    }
    return FALSE;
}

/* A value that was stored before a pattern hid it has not changed by that, and is not to be shown.
 */
static gboolean
differ(const char *before, const char *after)
{
    return strcmp(before, after) != 0 &&
           (strstr(before, FL_REDACTED) == NULL) == (strstr(after, FL_REDACTED) == NULL);
}

GArray *
fl_settings_compare(GPtrArray *before, GPtrArray *after)
{
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(FlSettingChange));
    guint i = 0, j = 0;

    while (i < before->len || j < after->len) {
        int order = i == before->len  ? 1
                    : j == after->len ? -1
                                      : compare_settings(before->pdata[i], after->pdata[j], NULL);
        const FlSetting *old = order <= 0 ? before->pdata[i++] : NULL;
        const FlSetting *new = order >= 0 ? after->pdata[j++] : NULL;
        const FlSetting *either = old ?: new;
        FlSettingChange change = {either->kind, either->name, old != NULL ? old->value : NULL,
                                  new != NULL ? new->value : NULL};
        gboolean counts = FALSE;

        if (order != 0)
            counts = order < 0 ? is_telling(old, before, after) : is_telling(new, after, before);
        else if (strcmp(change.kind, FL_SETTING_SOURCE) != 0)
            counts = differ(change.before, change.after) && !echoes_module(&change, changes);
        if (counts)
            g_array_append_val(changes, change);
    }
    return changes;
}
