#include "classifiers/log/symbol.h"

#include "classifiers/log/pattern.h"

/* Only the name is wanted, so it is read here and not by __cxa_demangle(): that fails on the
 * symbols that traces cut short, and a crafted symbol makes its output grow exponentially. */

/* Reads "<length><identifier>". Appends the identifier to NAME, unless that is NULL. */
static const char *
read_identifier(const char *at, GString *name)
{
    char *start = NULL;
    guint64 wanted = g_ascii_strtoull(at, &start, 10);
    gsize length = strnlen(start, wanted);

    if (name != NULL && !g_str_has_prefix(start, "_GLOBAL__N")) {
        g_string_append(name, name->len > 0 ? "::" : "");
        g_string_append_len(name, start, (gssize)length);
    }
    return start + length;
}

/* AT is the "I" that opens template arguments. Returns what follows their "E". */
static const char *
skip_arguments(const char *at)
{
    int depth = 0;

    do {
        gsize reference = strspn(at + 1, "0123456789ABCDEFGHIJKLMNOPQRSTUVWXYZ");

        if (g_ascii_isdigit(*at)) {
            at = read_identifier(at, NULL);
        } else if (strchr("STA", *at) != NULL && at[1 + reference] == '_') {
            at += reference + 2;
        } else if (*at == 'L' && g_ascii_islower(at[1])) { /* a number: Li3E */
            at += strcspn(at, "E");
            at += *at != '\0';
        } else if (*at == 'E' && g_ascii_isdigit(at[1]) &&
                   at[1 + strspn(at + 1, "0123456789")] == 'E') {
            at += 1 + strspn(at + 1, "0123456789"); /* the value of an enumeration */
            depth--;
        } else {
            depth += (strchr("INXLJFZ", *at) != NULL) - (*at == 'E');
            at += (*at == 'S' || *at == 'D') && at[1] != '\0' ? 2 : 1;
        }
    } while (depth > 0 && *at != '\0');
    return at;
}

/* AT is a constructor, a destructor or an operator of the class that ends NAME. */
static void
append_special(GString *name, const char *at)
{
    const char *separator = g_strrstr(name->str, "::");
    g_autofree char *owner = g_strdup(separator != NULL ? separator + 2 : name->str);

    g_string_append(name, name->len > 0 ? "::" : "");
    if (*at == 'C' || *at == 'D')
        g_string_append_printf(name, "%s%s", *at == 'D' ? "~" : "", owner);
    else
        g_string_append(name, g_str_has_prefix(at, "cl") ? "operator()" : "operator");
}

/* AT follows "_Z". A lambda or another local entity gets the name of its function. */
static char *
demangle(const char *at)
{
    GString *name = g_string_new(NULL);

    at += strspn(at, "ZL");
    gboolean nested = *at == 'N';
    if (nested)
        at += 1 + strspn(at + 1, "KVRO");
    if (*at == 'S' && g_ascii_islower(at[1])) {
        g_string_append(name, "std");
        at += 2;
    }
    do {
        if (g_ascii_isdigit(*at)) {
            at = read_identifier(at, name);
        } else if (*at == 'B' && g_ascii_isdigit(at[1])) { /* an ABI tag */
            at = read_identifier(at + 1, NULL);
        } else if (*at == 'I') {
            at = skip_arguments(at);
        } else if (*at == 'L') {
            at++;
        } else {
            if (*at == 'C' || *at == 'D' || g_ascii_islower(*at))
                append_special(name, at);
            break;
        }
    } while (nested);
    return g_string_free(name, FALSE);
}

static char *
simplify(const char *symbol)
{
    static struct {
        FlPattern pattern;
        const char *replacement;
    } steps[] = {
        {{"\\(anonymous namespace\\)::|\\{anonymous\\}::|\\[abi:\\w+\\]|^(?:non-)?virtual thunk "
          "to "},
         ""},
        {{"\\boperator ?(?:[-+*/%^&|~!=<>,]+|\\[\\]|(?:new|delete)\\b)"}, "operator"},
        {{"(<(?:[^<>]++|(?1))*+(?:>|$))"}, ""},
        {{"(?:(?<!operator)| )\\((?!\\)\\().*|(?<=operator)\\((?!\\)).*| \\[.*| const$"}, ""},
        {{"^.*[ *&](?=[\\w~])|(?<=\\w)(?:[.@$]+\\w+)+$"}, ""},
        /* Procedures in modules: gfortran, then Intel. */
        {{"^__(\\w+?)_MOD_(\\w+)$|^(\\w+?)_mp_(\\w+?)_?$"}, "$1$3::$2$4"},
    };
    char *name = g_strdup(symbol);

    for (gsize i = 0; i < G_N_ELEMENTS(steps); i++) {
        g_autofree char *before = name;

        name = g_strstrip(fl_pattern_replace(&steps[i].pattern, before, steps[i].replacement));
    }
    return name;
}

char *
fl_symbol_dup_name(const char *symbol)
{
    static FlPattern mangled = {"^_?_Z[\\w.$@]+$"};
    static FlPattern plain = {"^(?!__\\w+_MOD_|\\w+_mp_)\\w+$"};
    g_autofree char *name = NULL;

    if (fl_pattern_match(&mangled, symbol, NULL))
        name = demangle(strchr(symbol, 'Z') + 1);
    else
        name = fl_pattern_match(&plain, symbol, NULL) ? g_strdup(symbol) : simplify(symbol);
    if ((!g_ascii_isalpha(*name) && *name != '_' && *name != '~') || g_str_equal(name, "Unknown"))
        return NULL;
    return g_steal_pointer(&name);
}
