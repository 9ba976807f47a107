#include "web/routes/difference.h"

#include "classifiers/log/digest.h"
#include "web/routes/lines.h"

#define CONTEXT 3
#define NOWHERE G_MAXUINT

typedef struct {
    GArray *keys;      /* of gsize, one a line */
    GHashTable *ahead; /* from a key to its next line, counted from 1 */
    guint *following;  /* by line: the next with the same key, counted from 1; or 0 */
    guint at;
} Side;

/* FNV-1a, in which a number, in any base and of any length, counts as nothing. */
static gsize
hash_line(const char *text, gsize length)
{
    guint64 hash = 14695981039346656037U;
    gboolean in_number = FALSE;

    for (gsize i = 0; i < length; i++) {
        char c = text[i];

        in_number = g_ascii_isdigit(c) ||
                    (in_number && (g_ascii_isxdigit(c) || c == 'x' || c == '.' || c == '+'));
        if (!in_number && c != ' ' && c != '-')
            hash = (hash ^ (guchar)c) * 1099511628211U;
    }
    return (gsize)hash;
}

static gpointer
get_key(const Side *side, guint index)
{
    return GSIZE_TO_POINTER(g_array_index(side->keys, gsize, index));
}

static Side
read_side(GBytes *log)
{
    Side side = {g_array_new(FALSE, FALSE, sizeof(gsize)), g_hash_table_new(NULL, NULL)};
    FlLines lines = fl_lines_of(log);

    while (side.keys->len < FL_DIFFERENCE_LINE_LIMIT && fl_lines_next(&lines)) {
        gsize key = hash_line(lines.start, lines.length);

        g_array_append_val(side.keys, key);
    }
    side.following = g_new(guint, side.keys->len + 1);
    for (guint i = side.keys->len; i-- > 0;) {
        side.following[i] = GPOINTER_TO_UINT(g_hash_table_lookup(side.ahead, get_key(&side, i)));
        g_hash_table_insert(side.ahead, get_key(&side, i), GUINT_TO_POINTER(i + 1));
    }
    return side;
}

static void
clear_side(Side *side)
{
    g_array_unref(side->keys);
    g_hash_table_unref(side->ahead);
    g_free(side->following);
}

G_DEFINE_AUTO_CLEANUP_CLEAR_FUNC(Side, clear_side)

/* Returns the number of the line that it passed. */
static guint
advance(Side *side)
{
    g_hash_table_insert(side->ahead, get_key(side, side->at),
                        GUINT_TO_POINTER(side->following[side->at]));
    return ++side->at;
}

/* How many lines OTHER must pass to come to SIDE's current one. */
static guint
get_distance(const Side *side, const Side *other)
{
    guint line = GPOINTER_TO_UINT(g_hash_table_lookup(other->ahead, get_key(side, side->at)));

    return line != 0 ? line - 1 - other->at : NOWHERE;
}

/* Of two lines that differ, the one whose match is farther off is the odd one. */
static FlChange
step(Side *old, Side *new)
{
    if (old->at == old->keys->len)
        return (FlChange){0, advance(new)};
    if (new->at == new->keys->len)
        return (FlChange){advance(old), 0};
    if (get_key(old, old->at) == get_key(new, new->at))
        return (FlChange){advance(old), advance(new)};
    if (get_distance(old, new) >= get_distance(new, old))
        return (FlChange){advance(old), 0};
    return (FlChange){0, advance(new)};
}

GArray *
fl_difference_list(GBytes *old_log, GBytes *new_log)
{
    g_auto(Side) old = read_side(old_log);
    g_auto(Side) new = read_side(new_log);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(FlChange));
    guint kept = 0; /* the changes so far that stay, whatever follows */
    guint same = CONTEXT;

    while (old.at < old.keys->len || new.at < new.keys->len) {
        FlChange change = step(&old, &new);

        g_array_append_val(changes, change);
        same = change.old_line != 0 && change.new_line != 0 ? same + 1 : 0;
        if (same <= CONTEXT)
            kept = changes->len;
        else if (changes->len - kept > CONTEXT)
            g_array_remove_index(changes, kept);
    }
    return g_array_set_size(changes, kept);
}

/* Of masked lines. Each maps to the first line that has it. */
static GHashTable *
read_masked(GBytes *log)
{
    GHashTable *first_lines = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    g_autoptr(GString) masked = g_string_new(NULL);
    FlLines lines = fl_lines_of(log);

    while (lines.number < FL_DIFFERENCE_LINE_LIMIT && fl_lines_next(&lines)) {
        fl_digest_mask_line(lines.start, lines.length, g_string_truncate(masked, 0));
        if (masked->len > 0 && !g_hash_table_contains(first_lines, masked->str))
            g_hash_table_insert(first_lines, g_strdup(masked->str), GUINT_TO_POINTER(lines.number));
    }
    return first_lines;
}

static int
compare_changes(gconstpointer first, gconstpointer second)
{
    const FlChange *a = first, *b = second;

    return a->old_line != b->old_line ? (int)a->old_line - (int)b->old_line
                                      : (int)a->new_line - (int)b->new_line;
}

GArray *
fl_difference_list_masked(GBytes *digest_lines, GBytes *new_log)
{
    g_autoptr(GHashTable) only_new = read_masked(new_log);
    GArray *changes = g_array_new(FALSE, FALSE, sizeof(FlChange));
    FlLines old = fl_lines_of(digest_lines);
    GHashTableIter iter;
    gpointer line;

    while (fl_lines_next(&old)) {
        g_autofree char *text = g_strndup(old.start, old.length);

        if (!g_hash_table_remove(only_new, text))
            g_array_append_vals(changes, &(FlChange){.old_line = old.number}, 1);
    }
    for (g_hash_table_iter_init(&iter, only_new); g_hash_table_iter_next(&iter, NULL, &line);)
        g_array_append_vals(changes, &(FlChange){.new_line = GPOINTER_TO_UINT(line)}, 1);
    g_array_sort(changes, compare_changes);
    return changes;
}
