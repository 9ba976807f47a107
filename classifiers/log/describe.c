/* From evidence to a finding: its fingerprint and its title. */
#include "classifiers/log/evidence.h"
#include "classifiers/log/heading.h"
#include "classifiers/log/mask.h"
#include "classifiers/log/stack.h"
#include "classifiers/log/symbol.h"

#define MAX_KEY 200 /* characters, like the next three */
#define MAX_TITLE_VALUE 80
#define MAX_TITLE 300 /* a few lines of a list */
#define MAX_TEXT 1000 /* of the evidence; the log has the rest */
#define HASH_DIGITS 8 /* enough to tell apart keys that were cut alike */

static char *
dup_frame_name(FlEvidence *self)
{
    const FlFrame *frame = fl_stack_get_culprit(fl_evidence_get_frames(self));

    if (frame == NULL)
        return NULL;
    if (frame->file != NULL &&
        (g_str_equal(frame->function, "main") || g_str_has_prefix(frame->function, "MAIN_")))
        return g_strdup_printf("main of %s", fl_path_get_base(frame->file));
    return g_strdup(frame->function);
}

static char *
dup_location(const FlEvidence *self)
{
    const char *file = fl_evidence_get(self, "file");
    const char *line = fl_evidence_get(self, "line");

    return file != NULL && line != NULL ? g_strdup_printf("%s:%s", fl_path_get_base(file), line)
                                        : NULL;
}

static char *
dup_target_name(const char *path)
{
    static FlPattern cmake_target = {"CMakeFiles[/\\\\](?<name>[^/\\\\]+)\\.dir[/\\\\]"};
    FlMatch match;

    if (fl_pattern_match(&cmake_target, path, &match))
        return fl_match_dup(&match, "name");
    return fl_text_dup_short(fl_path_get_base(path), MAX_KEY);
}

static const char *
get_case(const FlEvidence *self)
{
    const FlSection *section = fl_section_find(self->unit->section, FL_LEVEL_CASE);

    return section != NULL ? section->name : fl_evidence_get(self, "case");
}

typedef char *(*MaskFunc)(const char *text);

/* The value NAME, or NULL if it is empty. A message goes through MASK. */
static char *
dup_value(FlEvidence *self, const char *name, MaskFunc mask)
{
    const char *text = fl_evidence_get(self, name);
    g_autofree char *value = NULL;

    if (g_str_equal(name, "case"))
        value = g_strdup(get_case(self));
    else if (text == NULL && g_str_equal(name, "test"))
        value = g_strdup(self->unit->test);
    else if (text == NULL && g_str_equal(name, "frame"))
        value = dup_frame_name(self);
    else if (text == NULL && g_str_equal(name, "location"))
        value = dup_location(self);
    else if (text == NULL)
        value = g_strdup(fl_yaml_as_string(fl_yaml_get(self->rule->defaults, name), NULL));
    else if (g_str_equal(name, "target"))
        value = dup_target_name(text);
    else if (g_str_equal(name, "file"))
        value = g_strdup(fl_path_get_base(text));
    else if (g_str_equal(name, "function"))
        value = fl_symbol_dup_name(text);
    else
        value = g_str_equal(name, "message") ? mask(text) : fl_mask_text(text);
    return value != NULL && *value != '\0' ? g_steal_pointer(&value) : NULL;
}

typedef struct {
    GString *text;
    guint parts;
    gboolean vague; /* it has a message that says little */
    gboolean weak;  /* it had to fall back on the name of the test or case */
} Key;

/* Masking takes the line number out of "error in flux.f90 at line 4", and that is all it says. */
static gboolean
is_only_a_place(const FlEvidence *self)
{
    const char *message = fl_evidence_get(self, "message");

    return message != NULL && fl_evidence_get(self, "line") != NULL && fl_heading_is(message);
}

/* PART is a name, or several between bars of which the first that has a value counts. */
static void
add_key_part(FlEvidence *self, Key *key, const char *part)
{
    g_auto(GStrv) names = g_strsplit(part, "|", -1);

    for (GStrv name = names; *name != NULL; name++) {
        g_autofree char *value = dup_value(self, *name, fl_mask_message);

        key->weak |= g_str_equal(*name, "test") || (g_str_equal(*name, "case") && value != NULL);
        key->vague |= g_str_equal(*name, "message") && names[1] == NULL &&
                      (value == NULL || fl_mask_is_vague(value) || is_only_a_place(self));
        if (value == NULL)
            continue;

        for (char *at = value; self->rule->fold_key && *at != '\0'; at++)
            *at = g_ascii_tolower(*at);

        g_autofree char *shown = fl_text_dup_short(value, MAX_KEY);
        g_string_append_printf(key->text, "%s%s", key->parts++ == 0 ? ": " : " | ", shown);
        if (!g_str_equal(shown, value)) {
            g_autofree char *hash = g_compute_checksum_for_string(G_CHECKSUM_SHA1, value, -1);

            g_string_append_len(key->text, hash, HASH_DIGITS);
        }
        return;
    }
}

static void
set_fingerprint(FlEvidence *self, FlFinding *finding)
{
    const FlRule *rule = self->rule;
    Key key = {g_string_new(rule->info.id)};

    for (GStrv part = rule->key; *part != NULL; part++)
        add_key_part(self, &key, *part);
    if (key.vague && key.parts <= 1 && !key.weak && rule->kind == FL_FINDING_PLAIN)
        add_key_part(self, &key, "location|frame|test");
    finding->fingerprint = g_string_free(key.text, FALSE);
    if (rule->weakness != NULL)
        finding->weakness = g_strdup(rule->weakness);
    else if (key.weak)
        finding->weakness = g_strdup(rule->info.id);
}

/* Appends TEMPLATE with each {name} filled in. FALSE if one had no value. */
static gboolean
fill_in(FlEvidence *self, GString *out, const char *template)
{
    static FlPattern slot = {"\\{(?<name>\\w+)\\}"};
    gboolean complete = TRUE;
    FlMatch match;

    for (; fl_pattern_match(&slot, template, &match); template += match.offsets[1]) {
        g_autofree char *name = fl_match_dup(&match, "name");
        /* A title stands for every failure of its cause, whose numbers differ. */
        g_autofree char *value = dup_value(self, name, fl_mask_numbers);
        g_autofree char *shown = fl_text_dup_short(value != NULL ? value : "", MAX_TITLE_VALUE);

        g_string_append_len(out, template, (gssize)match.offsets[0]);
        g_string_append(out, shown);
        complete &= value != NULL;
    }
    g_string_append(out, template);
    return complete;
}

static char *
dup_title(FlEvidence *self)
{
    static FlPattern section = {"(?s)\\[(?<optional>[^][]*\\{\\w+\\}[^][]*)\\]|(?<fixed>.[^[]*)"};
    g_autoptr(GString) title = g_string_new(NULL);
    FlMatch match;

    for (const char *at = self->rule->info.title; fl_pattern_match(&section, at, &match);
         at += match.offsets[1]) {
        g_autofree char *optional = fl_match_dup(&match, "optional");
        g_autofree char *fixed = fl_match_dup(&match, "fixed");
        gsize length = title->len;

        if (!fill_in(self, title, optional != NULL ? optional : fixed) && optional != NULL)
            g_string_truncate(title, length);
    }
    return fl_text_dup_short(g_strstrip(g_strdelimit(title->str, "\n", ' ')), MAX_TITLE);
}

static char *
dup_target(FlEvidence *self)
{
    const FlSection *command = fl_section_find(self->unit->section, FL_LEVEL_COMMAND);
    const char *path = fl_evidence_get(self, "target");

    if (path == NULL && command != NULL)
        path = command->name;
    return path != NULL ? dup_target_name(path) : NULL;
}

FlFinding *
fl_evidence_dup_finding(FlEvidence *self)
{
    const FlRule *rule = self->rule;
    FlFinding *finding = fl_finding_new();
    g_auto(FlLine) line = {0};

    set_fingerprint(self, finding);
    finding->rule = rule->generic ? NULL : g_strdup(rule->info.id);
    finding->title = dup_title(self);
    finding->category = g_strdup(rule->info.category);
    finding->advice = rule->info.advice != NULL ? g_strchomp(g_strdup(rule->info.advice)) : NULL;
    finding->kind = rule->kind;
    if (self->place.number > 0 && fl_log_read(&self->unit->scan->log, self->place, &line)) {
        finding->line = self->place.number;
        /* Of a long line, the part that matched. */
        if (self->place.offset == self->match.offset && self->column > MAX_TEXT / 2)
            g_string_prepend(g_string_erase(line.text, 0, (gssize)self->column), "... ");
        finding->text = fl_text_dup_short(line.text->str, MAX_TEXT);
    }
    finding->reason = g_strdup(self->reason);
    finding->test_case = g_strdup(get_case(self));
    finding->target = dup_target(self);
    fl_evidence_get_frames(self);
    g_ptr_array_extend_and_steal(finding->frames, g_steal_pointer(&self->frames));
    return finding;
}
