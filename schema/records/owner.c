#include "schema/records/owner.h"

const char *const fl_codeowners_places[] = {
    ".github/CODEOWNERS",
    "CODEOWNERS",
    "docs/CODEOWNERS",
    ".gitlab/CODEOWNERS",
    ".gitea/CODEOWNERS",
    ".forgejo/CODEOWNERS",
    NULL,
};

FlOwner *
fl_owner_new(const char *names, FlOwnerSource source, char *reason)
{
    g_auto(GStrv) lines = g_strsplit(names ?: "", "\n", -1);
    g_autoptr(GHashTable) seen = g_hash_table_new(g_str_hash, g_str_equal);
    g_autoptr(GStrvBuilder) distinct = g_strv_builder_new();
    FlOwner *self = g_new0(FlOwner, 1);

    for (char **line = lines; *line != NULL; line++) {
        if (**line != '\0' && g_hash_table_add(seen, *line))
            g_strv_builder_add(distinct, *line);
    }
    self->names = g_strv_builder_end(distinct);
    self->name = *self->names != NULL ? g_strjoinv(", ", self->names) : NULL;
    self->source = source;
    self->reason = reason;
    return self;
}

void
fl_owner_free(FlOwner *self)
{
    g_strfreev(self->names);
    g_free(self->name);
    g_free(self->reason);
    g_free(self);
}

const char *
fl_owner_source_to_string(FlOwnerSource source)
{
    static const char *const words[] = {NULL, "verdict", "configuration", "codeowners"};

    return words[source];
}

const char *
fl_owner_get_bare_name(const char *name)
{
    return name + (*name == '@');
}

static gboolean
is_same_name(const char *a, const char *b)
{
    g_autofree char *first = g_utf8_casefold(fl_owner_get_bare_name(a), -1);
    g_autofree char *second = g_utf8_casefold(fl_owner_get_bare_name(b), -1);

    return g_str_equal(first, second);
}

gboolean
fl_owner_is_called(const FlOwner *self, const char *typed)
{
    for (char **name = self->names; *name != NULL; name++) {
        if (is_same_name(*name, typed))
            return TRUE;
    }
    return self->name != NULL && is_same_name(self->name, typed);
}
