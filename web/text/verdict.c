#include "web/text/verdict.h"

static void
add_mute(FlPage *page, const char *cause, const json_t *value)
{
    gboolean dated = fl_json_get(value, "until") != NULL;

    fl_page_add(page, "muted $", cause);
    if (dated)
        fl_page_add(page, " until @", fl_json_get_integer(value, "until"));
    if (fl_json_get_boolean(value, "spreads"))
        fl_page_add(page, dated ? " or it spreads" : " until it spreads");
}

static void
add_deed(FlPage *page, const json_t *verdict)
{
    const char *kind = fl_json_get_string(verdict, "kind") ?: "";
    const char *cause = fl_json_get_string(verdict, "cause");
    const json_t *value = fl_json_get(verdict, "value");
    const char *owner = fl_json_get_string(value, "owner");

    if (g_str_equal(kind, "owner"))
        fl_page_add(page, g_strcmp0(owner, "") != 0 ? "assigned $ to $" : "left $ without an owner",
                    cause, owner);
    else if (g_str_equal(kind, "issue"))
        fl_page_add(page, "linked $ to $", cause, fl_json_get_string(value, "url"));
    else if (g_str_equal(kind, "note"))
        fl_page_add(page, "wrote on $: $", cause, fl_json_get_string(value, "text"));
    else if (g_str_equal(kind, "known"))
        fl_page_add(page, "marked $ as known", cause);
    else if (g_str_equal(kind, "mute"))
        add_mute(page, cause, value);
    else if (g_str_equal(kind, "culprit"))
        fl_page_add(page, "~ ^ as the culprit of $",
                    fl_json_get_boolean(value, "confirmed") ? "confirmed" : "ruled out",
                    fl_json_get_string(value, "commit"), cause);
    else if (g_str_equal(kind, "merge"))
        fl_page_add(page, "merged a cause into $", fl_json_get_string(value, "into"));
    else if (g_str_equal(kind, "split"))
        fl_page_add(page, "split off $", fl_json_get_string(value, "fingerprint"));
    else if (g_str_equal(kind, "void"))
        fl_page_add(page, "voided a build of $", fl_json_get_string(verdict, "build_name"));
    else if (g_str_equal(kind, "rule"))
        fl_page_add(page, "kept the rule $", fl_json_get_string(value, "id"));
    else
        fl_page_add(page, "decided $", kind);
}

void
fl_verdict_write(FlPage *page, const json_t *verdict)
{
    g_autofree char *id = g_strdup_printf("%" G_GINT64_FORMAT, fl_json_get_integer(verdict, "id"));

    fl_page_write(page, FL_BLOCK_DETAIL, "Verdict ~: on @, $ ", id,
                  fl_json_get_integer(verdict, "time"), fl_json_get_string(verdict, "author"));
    add_deed(page, verdict);
    if (fl_json_get(verdict, "undone_by") != NULL)
        fl_page_add(page, "; undone by $", fl_json_get_string(verdict, "undone_by"));
    else if (fl_json_get(verdict, "ended") != NULL)
        fl_page_add(page, "; ended: ~", fl_json_get_string(fl_json_get(verdict, "ended"), "text"));
}
