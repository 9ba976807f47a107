#include "daemon/notify/message.h"

#include "schema/decisions/events.h"
#include "schema/records/finding.h"

#define QUOTE_LENGTH 200 /* characters */
#define MOST_NAMES 5     /* a message is read at a glance */
#define HASH_LENGTH 10   /* unique in a large repository */
#define ZERO_WIDTH_SPACE "\u200B"
/* Bytes after which a digest only counts the rest. Mattermost takes 16,383 characters. */
#define CHAT_DIGEST_BYTES 12000
#define MAIL_DIGEST_BYTES 100000

typedef struct {
    GString *text;
    FlMarkup markup;
} Writer;

/* What stands for C in chat, where the text is within backticks; NULL if C is harmless. */
static const char *
get_substitute(gunichar c, FlMarkup markup)
{
    gboolean slack = markup == FL_MARKUP_SLACK;

    switch (c) {
    case '`':
        return "'";
    case '@':
        return "@" ZERO_WIDTH_SPACE;
    case '&':
        return slack ? "&amp;" : NULL;
    case '>':
        return slack ? "&gt;" : NULL;
    case '<':
        /* Mattermost expands Slack's <!channel> and <@user> before it reads the Markdown. */
        return slack ? "&lt;" : "<" ZERO_WIDTH_SPACE;
    case '|':
        /* Likewise <address|label>. */
        return slack ? NULL : "\u2502";
    default:
        return NULL;
    }
}

static gboolean
is_layout(gunichar c)
{
    GUnicodeType type = g_unichar_type(c);

    return type == G_UNICODE_CONTROL || type == G_UNICODE_FORMAT ||
           type == G_UNICODE_LINE_SEPARATOR || type == G_UNICODE_PARAGRAPH_SEPARATOR;
}

/* Adds somebody else's TEXT, which is UTF-8, on one line. */
static void
quote(Writer *self, const char *text)
{
    gboolean chat = self->markup != FL_MARKUP_NONE;
    const char *c = text != NULL && *text != '\0' ? text : "?";

    g_string_append(self->text, chat ? "`" : "");
    for (guint length = 0; *c != '\0' && length < QUOTE_LENGTH; c = g_utf8_next_char(c), length++) {
        gunichar character = g_utf8_get_char(c);
        const char *substitute = chat ? get_substitute(character, self->markup) : NULL;

        if (substitute != NULL)
            g_string_append(self->text, substitute);
        else
            g_string_append_unichar(self->text, is_layout(character) ? ' ' : character);
    }
    g_string_append(self->text, *c != '\0' ? "..." : "");
    g_string_append(self->text, chat ? "`" : "");
}

static void
say(Writer *self, const char *words, const char *quoted)
{
    g_string_append(self->text, words);
    quote(self, quoted);
}

static void
say_hash(Writer *self, const char *words, const char *hash)
{
    g_autofree char *start =
        hash != NULL ? g_utf8_make_valid(hash, (gssize)strnlen(hash, HASH_LENGTH)) : NULL;

    say(self, words, start);
}

static void
say_count(Writer *self, const char *words, long long count, const char *noun)
{
    g_string_append_printf(self->text, "%s%lld %s%s", words, count, noun, count == 1 ? "" : "s");
}

static void
end_line(Writer *self)
{
    g_string_append_c(self->text, '\n');
}

static const char *
get_headline(const char *kind, const json_t *data)
{
    static const char *const headlines[][2] = {
        {"cause.new", "New cause"},
        {"cause.regressed", "Failing again"},
        {"cause.spread", "Spreading"},
        {"cause.fixed", "Fixed"},
        {"cause.disabled", "Tests disabled, not fixed"},
        {"cause.culprit", "Culprit proven"},
        {FL_EVENT_ASSIGNED, "Assigned"},
        {"build.missing", "Build missing"},
        {"slowdown.new", "New slowdown"},
        {"slowdown.regressed", "Slow again"},
        {"slowdown.spread", "Slowdown spreading"},
        {"slowdown.flaky", "Slow at times"},
        {"slowdown.fixed", "Slowdown fixed"},
        {"slowdown.disabled", "Slow tests disabled, not fixed"},
        {"slowdown.culprit", "Culprit of a slowdown proven"},
        {"warning.new", "New warning"},
        {"warning.regressed", "Warning is back"},
        {"warning.spread", "Warning spreading"},
        {"warning.flaky", "Warning comes and goes"},
        {"warning.fixed", "Warning fixed"},
        {"warning.disabled", "Tests with a warning disabled, not fixed"},
        {"warning.culprit", "Culprit of a warning proven"},
    };

    if (g_strcmp0(kind, "cause.flaky") == 0)
        return fl_json_get_boolean(data, "flaky") ? "Flaky" : "Passes at times";
    for (gsize i = 0; i < G_N_ELEMENTS(headlines); i++)
        if (g_strcmp0(kind, headlines[i][0]) == 0)
            return headlines[i][1];
    return "News";
}

static void
write_headline(Writer *self, const json_t *event)
{
    static const char *const bold[] = {"", "*", "**"};
    const json_t *data = json_object_get(event, "data");
    const char *title = fl_json_get_string(data, "title");

    if (title == NULL)
        title =
            fl_json_get_string(json_array_get(json_object_get(data, "configurations"), 0), "name");
    g_string_append_printf(self->text, "%s%s%s", bold[self->markup],
                           get_headline(fl_json_get_string(event, "kind"), data),
                           bold[self->markup]);
    say(self, " in ", fl_json_get_string(event, "project"));
    say(self, ": ", title);
}

/* NAMES holds strings, or configurations. */
static void
write_names(Writer *self, const char *label, const json_t *names)
{
    gsize count = json_array_size(names);

    for (gsize i = 0; i < MIN(count, MOST_NAMES); i++) {
        const json_t *item = json_array_get(names, i);
        const char *site = fl_json_get_string(item, "site");

        say(self, i == 0 ? label : ", ",
            json_is_object(item) ? fl_json_get_string(item, "name") : json_string_value(item));
        if (site != NULL && *site != '\0')
            say(self, " on ", site);
    }
    if (count > MOST_NAMES)
        g_string_append_printf(self->text, " and %zu more", count - MOST_NAMES);
    if (count > 0)
        end_line(self);
}

static void
write_extent(Writer *self, const json_t *data)
{
    const char *line = fl_json_get_string(data, "evidence");
    const json_t *extent = fl_json_get(data, "current") ?: data;

    if (line != NULL && g_strcmp0(line, fl_json_get_string(data, "title")) != 0) {
        say(self, "Evidence: ", line);
        end_line(self);
    }
    say_count(self, "", fl_json_get_integer(extent, "failures"),
              fl_cause_kind_from_string(fl_json_get_string(data, "kind")) == FL_CAUSE_FAILURE
                  ? "failure"
                  : "run");
    if (fl_json_get_integer(extent, "test_count") > 0)
        say_count(self, " of ", fl_json_get_integer(extent, "test_count"), "test");
    say_count(self, " in ", fl_json_get_integer(extent, "configuration_count"), "configuration");
    if (fl_json_get_boolean(data, "perhaps_flaky"))
        g_string_append(self->text, "; perhaps flaky, so no commit is suspected");
    g_string_append(self->text, fl_json_get_boolean(data, "flaky") ? "; flaky\n" : "\n");
    if (fl_json_get_integer(data, "others") > 0) {
        say_count(self,
                  g_strcmp0(fl_json_get_string(data, "state"), "fixed") == 0 ? "It went with "
                                                                             : "It came with ",
                  fl_json_get_integer(data, "others"), "other warning");
        g_string_append(self->text, ", and this message stands for those like it.\n");
    }
    if (fl_json_get_string(data, "branch_summary") != NULL) {
        say(self, "Branches: ", fl_json_get_string(data, "branch_summary"));
        end_line(self);
    }
}

static void
write_ranges(Writer *self, const json_t *ranges, gboolean of_fix)
{
    for (gsize i = 0; i < MIN(json_array_size(ranges), MOST_NAMES); i++) {
        const json_t *range = json_array_get(ranges, i);
        const char *from = fl_json_get_string(range, of_fix ? "bad" : "good");
        const char *to = fl_json_get_string(range, of_fix ? "good" : "bad");
        const char *repo = fl_json_get_string(range, "repo");

        g_string_append(self->text, of_fix ? "Fixed" : "Began");
        if (repo != NULL && *repo != '\0')
            say(self, " in ", repo);
        if (from == NULL) {
            say_hash(self, " at or before ", to);
            g_string_append(self->text, " (no good revision is known)\n");
            continue;
        }
        say_hash(self, " between ", from);
        say_hash(self, " and ", to);
        if (fl_json_get_integer(range, "commit_count") > 0)
            say_count(self, ": ", fl_json_get_integer(range, "commit_count"), "commit");
        end_line(self);
    }
}

static void
write_culprit(Writer *self, const json_t *data)
{
    const json_t *culprit = fl_json_get(data, "culprit");

    say_hash(self, "Culprit: ", fl_json_get_string(culprit, "commit"));
    if (fl_json_get_string(culprit, "subject") != NULL)
        say(self, " ", fl_json_get_string(culprit, "subject"));
    if (fl_json_get_string(culprit, "author") != NULL)
        say(self, " by ", fl_json_get_string(culprit, "author"));
    say(self, " in ", fl_json_get_string(culprit, "repo"));
    if (fl_json_get_integer(data, "trial_count") > 0)
        say_count(self, ", proven in ", fl_json_get_integer(data, "trial_count"), "trial");
    end_line(self);
}

static void
write_origin(Writer *self, const json_t *incident)
{
    const json_t *changes = json_object_get(incident, "changes");
    const json_t *suspect = json_array_get(json_object_get(incident, "suspects"), 0);
    gboolean by_commit = g_strcmp0(fl_json_get_string(incident, "origin"), "commit") == 0;

    for (gsize i = 0; !by_commit && i < MIN(json_array_size(changes), MOST_NAMES); i++) {
        const json_t *change = json_array_get(changes, i);
        const char *before = fl_json_get_string(change, "before");
        const char *after = fl_json_get_string(change, "after");

        say(self, "Changed: ", fl_json_get_string(change, "name"));
        say(self, " from ", before != NULL && *before != '\0' ? before : "(none)");
        say(self, " to ", after != NULL && *after != '\0' ? after : "(none)");
        end_line(self);
    }
    write_ranges(self, json_object_get(incident, "ranges"), FALSE);
    /* A commit is named to a whole team only when it stands out. */
    if (by_commit && suspect != NULL && fl_json_get_boolean(incident, "clear_suspect")) {
        say_hash(self, "Suspect: ", fl_json_get_string(suspect, "commit"));
        say(self, " ", fl_json_get_string(suspect, "subject"));
        end_line(self);
    }
}

static void
write_last_start(Writer *self, gint64 start)
{
    g_autoptr(GDateTime) time = start > 0 ? g_date_time_new_from_unix_utc(start) : NULL;
    g_autofree char *line =
        time != NULL ? g_date_time_format(time, "Last build: %F %R UTC\n") : NULL;

    if (line != NULL)
        g_string_append(self->text, line);
}

static void
write_owner(Writer *self, const json_t *data, gboolean with_reason)
{
    if (fl_json_get_string(data, "owner") == NULL)
        return;
    say(self, "Owner: ", fl_json_get_string(data, "owner"));
    if (fl_json_get_string(data, "assigned_by") != NULL)
        say(self, ", assigned by ", fl_json_get_string(data, "assigned_by"));
    else if (with_reason && fl_json_get_string(data, "owner_reason") != NULL)
        say(self, ". ", fl_json_get_string(data, "owner_reason"));
    end_line(self);
}

static void
write_link(Writer *self, const char *link)
{
    if (link != NULL)
        g_string_append_printf(self->text, self->markup == FL_MARKUP_SLACK ? "<%s>\n" : "%s\n",
                               link);
}

static gboolean
is_digest(const json_t *event)
{
    return g_strcmp0(fl_json_get_string(event, "kind"), FL_EVENT_DIGEST) == 0;
}

static void
write_digest_headline(Writer *self, const json_t *event)
{
    const json_t *data = json_object_get(event, "data");
    const json_t *items = json_object_get(data, "items");
    gboolean one_project = TRUE;

    for (gsize i = 0; i < json_array_size(items); i++)
        one_project &= json_equal(json_object_get(json_array_get(items, i), "project"),
                                  json_object_get(event, "project"));
    g_string_append(self->text, "Daily digest");
    if (one_project)
        say(self, " for ", fl_json_get_string(event, "project"));
    say_count(self, ": ", fl_json_get_integer(data, "total"), "item");
}

static void
write_digest_item(Writer *self, const json_t *event)
{
    const json_t *data = json_object_get(event, "data");
    const json_t *earlier = json_object_get(event, "earlier");
    gsize count = MIN(json_array_size(earlier), MOST_NAMES);

    end_line(self);
    write_headline(self, event);
    end_line(self);
    for (gsize i = 0; i < count; i++)
        g_string_append_printf(self->text, "%s%s%s", i == 0 ? "Before that: " : "; ",
                               get_headline(json_string_value(json_array_get(earlier, i)), data),
                               i + 1 == count ? "\n" : "");
    if (fl_json_get_string(event, "cause") != NULL)
        write_extent(self, data);
    else
        write_names(self, "Configurations: ", json_object_get(data, "configurations"));
    write_owner(self, data, FALSE);
    if (fl_json_get(data, "culprit") != NULL)
        write_culprit(self, data);
    write_link(self, fl_json_get_string(event, "url"));
}

static void
write_digest(Writer *self, const json_t *event, const char *link)
{
    const json_t *data = json_object_get(event, "data");
    const json_t *items = json_object_get(data, "items");
    gsize room = self->markup == FL_MARKUP_NONE ? MAIL_DIGEST_BYTES : CHAT_DIGEST_BYTES;
    gint64 left = fl_json_get_integer(data, "total");

    write_digest_headline(self, event);
    end_line(self);
    for (gsize i = 0; i < json_array_size(items) && self->text->len < room; i++, left--)
        write_digest_item(self, json_array_get(items, i));
    if (left > 0) {
        g_string_append_printf(self->text, "\nAnd %" G_GINT64_FORMAT " more.\n", left);
        write_link(self, link);
    }
}

char *
fl_message_dup_link(const char *public_url, const char *cause)
{
    return public_url != NULL
               ? g_strconcat(public_url, cause != NULL ? "/causes/" : "/", cause, NULL)
               : NULL;
}

char *
fl_message_dup_subject(const json_t *event)
{
    Writer writer = {g_string_new(NULL), FL_MARKUP_NONE};

    if (is_digest(event))
        write_digest_headline(&writer, event);
    else
        write_headline(&writer, event);
    return g_string_free(writer.text, FALSE);
}

char *
fl_message_dup_body(const json_t *event, const char *link, FlMarkup markup)
{
    Writer writer = {g_string_new(NULL), markup};
    const json_t *data = json_object_get(event, "data");
    const json_t *incident = json_object_get(data, "incident");

    if (is_digest(event)) {
        write_digest(&writer, event, link);
        return g_string_free(writer.text, FALSE);
    }
    write_headline(&writer, event);
    end_line(&writer);
    if (fl_json_get_string(event, "cause") != NULL)
        write_extent(&writer, data);
    write_owner(&writer, data, TRUE);
    write_names(&writer, "Packages: ", json_object_get(data, "packages"));
    write_names(&writer, "Configurations: ", json_object_get(data, "configurations"));
    write_last_start(&writer, fl_json_get_integer(data, "last_start"));
    if (g_strcmp0(fl_json_get_string(event, "kind"), "cause.fixed") == 0)
        write_ranges(&writer, json_object_get(incident, "fix_ranges"), TRUE);
    else if (fl_json_get(data, "culprit") != NULL)
        write_culprit(&writer, data);
    else if (!fl_json_get_boolean(data, "perhaps_flaky"))
        write_origin(&writer, incident);
    write_link(&writer, link);
    return g_string_free(writer.text, FALSE);
}
