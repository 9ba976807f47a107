#include "classifiers/log/pattern.h"

#include "schema/records/error.h"

#include <pcre2.h>

/* Making machine code costs about as much as this many interpreted matches. */
#define USES_BEFORE_JIT 100
#define JIT_STACK_FIRST (32 << 10) /* PCRE2's default */
#define JIT_STACK_MOST (4 << 20)   /* a KiB for each byte of a line */
#define HEAP_LIMIT_KIB (32 << 10)  /* the same bound without the JIT, whose frames are larger */

typedef struct {
    pcre2_match_data *data;
    pcre2_match_context *context;
    pcre2_jit_stack *stack;
} Scratch;

static void
scratch_free(gpointer data)
{
    Scratch *scratch = data;

    pcre2_match_data_free(scratch->data);
    pcre2_match_context_free(scratch->context);
    pcre2_jit_stack_free(scratch->stack);
    g_free(scratch);
}

static const Scratch *
get_scratch(void)
{
    static GPrivate key = G_PRIVATE_INIT(scratch_free);
    Scratch *scratch = g_private_get(&key);

    if (scratch != NULL)
        return scratch;
    scratch = g_new0(Scratch, 1);
    scratch->data = pcre2_match_data_create(FL_PATTERN_MAX_GROUPS + 1, NULL);
    scratch->context = pcre2_match_context_create(NULL);
    scratch->stack = pcre2_jit_stack_create(JIT_STACK_FIRST, JIT_STACK_MOST, NULL);
    pcre2_set_match_limit(scratch->context, FL_PATTERN_MATCH_LIMIT);
    pcre2_set_heap_limit(scratch->context, HEAP_LIMIT_KIB);
    pcre2_jit_stack_assign(scratch->context, NULL, scratch->stack);
    g_private_set(&key, scratch);
    return scratch;
}

static pcre2_code *
compile(const char *source, GError **error)
{
    int code = 0;
    PCRE2_SIZE offset = 0;
    PCRE2_UCHAR reason[160];
    pcre2_code *compiled =
        pcre2_compile((PCRE2_SPTR)source, PCRE2_ZERO_TERMINATED,
                      PCRE2_UTF | PCRE2_MULTILINE | PCRE2_DUPNAMES | PCRE2_NEVER_BACKSLASH_C, &code,
                      &offset, NULL);

    if (compiled == NULL) {
        pcre2_get_error_message(code, reason, sizeof reason);
        fl_fail(error, FL_ERROR_INVALID, "bad pattern at character %zu: %s", offset, reason);
    }
    return compiled;
}

/* Two threads may both compile; the loser frees its copy. */
static pcre2_code *
publish(gpointer *place, pcre2_code *code)
{
    if (!g_atomic_pointer_compare_and_exchange(place, NULL, code))
        pcre2_code_free(code);
    return g_atomic_pointer_get(place);
}

static pcre2_code *
get_code(FlPattern *self)
{
    pcre2_code *code = g_atomic_pointer_get(&self->fast_code);

    if (code != NULL)
        return code;
    code = g_atomic_pointer_get(&self->code);
    if (code == NULL) {
        g_autoptr(GError) error = NULL;

        code = compile(self->source, &error);
        if (code == NULL)
            g_error("%s: %s", self->source, error->message); /* ours: users' are checked */
        code = publish(&self->code, code);
    }
    if (g_atomic_int_add(&self->uses, 1) < USES_BEFORE_JIT)
        return code;
    /* A copy, since other threads may be matching with the original. */
    code = pcre2_code_copy(code);
    pcre2_jit_compile(code, PCRE2_JIT_COMPLETE);
    return publish(&self->fast_code, code);
}

FlPattern *
fl_pattern_new(const char *source)
{
    FlPattern *self = g_new0(FlPattern, 1);
    GString *plain = g_string_new(source);

    /* As cleaning does to a log. */
    g_string_replace(plain, "‘", "'", 0);
    g_string_replace(plain, "’", "'", 0);
    self->source = g_string_free(plain, FALSE);
    return self;
}

void
fl_pattern_free(FlPattern *self)
{
    pcre2_code_free(self->code);
    pcre2_code_free(self->fast_code);
    g_free((char *)self->source);
    g_free(self);
}

gboolean
fl_pattern_check(FlPattern *self, GError **error)
{
    guint32 groups = 0;

    if (strlen(self->source) > FL_PATTERN_MAX_BYTES)
        return fl_fail(error, FL_ERROR_LIMIT, "the pattern is longer than %d bytes",
                       FL_PATTERN_MAX_BYTES);
    if (self->code == NULL)
        self->code = compile(self->source, error);
    if (self->code == NULL)
        return FALSE;
    pcre2_pattern_info(self->code, PCRE2_INFO_CAPTURECOUNT, &groups);
    if (groups > FL_PATTERN_MAX_GROUPS)
        return fl_fail(error, FL_ERROR_LIMIT, "the pattern has more than %d captures; use (?:...)",
                       FL_PATTERN_MAX_GROUPS);
    /* The interpreter counts steps differently, so a pattern must not change engines midway. */
    self->uses = USES_BEFORE_JIT;
    return TRUE;
}

gboolean
fl_pattern_match(FlPattern *self, const char *subject, FlMatch *match)
{
    const Scratch *scratch = get_scratch();
    int groups = pcre2_match(get_code(self), (PCRE2_SPTR)subject, strlen(subject), 0,
                             PCRE2_NO_UTF_CHECK, scratch->data, scratch->context);

    if (match != NULL) {
        match->pattern = self;
        match->subject = subject;
        match->gave_up = groups < PCRE2_ERROR_NOMATCH;
        match->groups = MAX(groups, 0);
        memcpy(match->offsets, pcre2_get_ovector_pointer(scratch->data),
               2 * sizeof(gsize) * match->groups);
    }
    return groups > 0;
}

char *
fl_pattern_replace(FlPattern *self, const char *subject, const char *replacement)
{
    const Scratch *scratch = get_scratch();
    PCRE2_SIZE size = strlen(subject) + 64;
    int result = PCRE2_ERROR_NOMEMORY;
    g_autofree char *replaced = NULL;

    /* The first try says how much room the second needs. */
    for (int try = 0; try < 2 && result == PCRE2_ERROR_NOMEMORY; try++) {
        replaced = g_realloc(replaced, size);
        result = pcre2_substitute(get_code(self), (PCRE2_SPTR)subject, PCRE2_ZERO_TERMINATED, 0,
                                  PCRE2_SUBSTITUTE_GLOBAL | PCRE2_SUBSTITUTE_OVERFLOW_LENGTH |
                                      PCRE2_SUBSTITUTE_UNSET_EMPTY,
                                  scratch->data, scratch->context, (PCRE2_SPTR)replacement,
                                  PCRE2_ZERO_TERMINATED, (PCRE2_UCHAR *)replaced, &size);
    }
    return result >= 0 ? g_steal_pointer(&replaced) : g_strdup(subject);
}

/* The name of the INDEXth named capture and its GROUP number; NULL after the last. */
static const char *
get_name(FlPattern *self, guint index, int *group)
{
    const pcre2_code *code = g_atomic_pointer_get(&self->code);
    guint32 count = 0;
    guint32 size = 0;
    PCRE2_SPTR table = NULL;

    pcre2_pattern_info(code, PCRE2_INFO_NAMECOUNT, &count);
    if (index >= count)
        return NULL;
    pcre2_pattern_info(code, PCRE2_INFO_NAMEENTRYSIZE, &size);
    pcre2_pattern_info(code, PCRE2_INFO_NAMETABLE, (void *)&table);
    table += (gsize)index * size;
    *group = table[0] << 8 | table[1];
    return (const char *)table + 2;
}

void
fl_pattern_list_names(FlPattern *self, GPtrArray *names)
{
    const char *name = NULL;
    int group = 0;

    for (guint i = 0; self->code != NULL && (name = get_name(self, i, &group)) != NULL; i++) {
        if (!g_ptr_array_find_with_equal_func(names, name, g_str_equal, NULL))
            g_ptr_array_add(names, (gpointer)name);
    }
}

void
fl_match_foreach(const FlMatch *self, FlCaptureFunc func, gpointer data)
{
    const char *name = NULL;
    int group = 0;

    for (guint i = 0; (name = get_name(self->pattern, i, &group)) != NULL; i++) {
        const gsize *span = &self->offsets[2 * (gsize)group];

        if (group < self->groups && span[0] < span[1])
            func(name, span[0], span[1], data);
    }
}

typedef struct {
    const char *subject;
    const char *name;
    char *text;
} Wanted;

static void
take_wanted(const char *name, gsize start, gsize end, gpointer data)
{
    Wanted *wanted = data;

    if (wanted->text == NULL && g_str_equal(name, wanted->name))
        wanted->text = g_strndup(wanted->subject + start, end - start);
}

char *
fl_match_dup(const FlMatch *self, const char *name)
{
    Wanted wanted = {self->subject, name, NULL};

    fl_match_foreach(self, take_wanted, &wanted);
    return wanted.text;
}
