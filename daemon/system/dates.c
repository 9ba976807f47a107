#include "daemon/system/dates.h"

#include <string.h>
#include <time.h>

#include "schema/records/error.h"

#define LEAST_SECONDS 100000000  /* since 1970; a shorter number is a date such as 20261101 */
#define MOST_SECONDS 99999999999 /* a longer one is in milliseconds */

gint64
fl_now(void)
{
    return g_get_real_time() / G_USEC_PER_SEC;
}

gboolean
fl_parse_duration(const char *text, gint64 *seconds, GError **error)
{
    /* The first that begins with the word counts, so "m" is a minute. */
    static const struct {
        const char *name;
        gint64 seconds;
    } units[] = {
        {"seconds", 1},
        {"secs", 1},
        {"minutes", 60},
        {"mins", 60},
        {"hours", 3600},
        {"hrs", 3600},
        {"days", FL_DAY_SECONDS},
        {"weeks", 7 * FL_DAY_SECONDS},
        {"months", 30 * FL_DAY_SECONDS},
        {"years", 365 * FL_DAY_SECONDS},
    };
    g_auto(GStrv) words = g_regex_split_simple("^\\s*(\\d{1,7})\\s*([a-z]+)(?: ago)?\\s*$", text,
                                               G_REGEX_CASELESS, 0);

    for (gsize i = 0; g_strv_length(words) == 4 && i < G_N_ELEMENTS(units); i++) {
        if (g_ascii_strncasecmp(words[2], units[i].name, strlen(words[2])) == 0) {
            *seconds = g_ascii_strtoll(words[1], NULL, 10) * units[i].seconds;
            return TRUE;
        }
    }
    return fl_fail(error, FL_ERROR_USAGE, "\"%s\" is not a duration, such as 30s, 10m, 2h or 7d",
                   text);
}

gboolean
fl_parse_retention(const char *text, gint64 *seconds, GError **error)
{
    return fl_parse_duration(text, seconds, error) &&
           (*seconds >= FL_DAY_SECONDS ||
            fl_fail(error, FL_ERROR_USAGE,
                    "\"%s\" is less than a day; m means minutes, so write months out: 6 months",
                    text));
}

/* The text after a date that FORMAT matches, which goes to DATE as YYYY-MM-DD. */
static const char *
read_date(const char *text, const char *format, char date[16])
{
    struct tm fields = {0};
    const char *rest = strptime(text, format, &fields);

    if (rest == NULL || fields.tm_year < 70 || strftime(date, 16, "%Y-%m-%d", &fields) == 0)
        return NULL;
    return rest;
}

/* REST is a time of day with any zone, or nothing. */
static GDateTime *
date_time_new(const char *date, const char *rest)
{
    g_autoptr(GTimeZone) utc = g_time_zone_new_utc();
    g_auto(GStrv) clock = g_regex_split_simple(
        "^(?:[T ]+(\\d\\d):?(\\d\\d):?(\\d\\d)?(?:\\.\\d+)? ?(?:UTC|GMT|Z|([+-][\\d:]+))?)?()$",
        *rest != '\0' ? rest : " 00:00", G_REGEX_CASELESS, 0);

    if (g_strv_length(clock) != 7)
        return NULL;

    g_autofree char *iso = g_strdup_printf("%sT%s:%s:%s%s", date, clock[1], clock[2],
                                           *clock[3] != '\0' ? clock[3] : "00", clock[4]);

    return g_date_time_new_from_iso8601(iso, utc);
}

gboolean
fl_parse_time(const char *text, gint64 *time, GError **error)
{
    static const char *const formats[] = {"%Y-%m-%d", "%Y/%m/%d",  "%Y.%m.%d", "%d %b %Y",
                                          "%d-%b-%Y", "%b %d, %Y", "%b %d %Y", "%Y%m%d"};
    g_autofree char *typed = g_strstrip(g_strdup(text));
    gboolean yesterday = g_ascii_strcasecmp(typed, "yesterday") == 0;
    gint64 ago = 0;

    if (yesterday || g_ascii_strcasecmp(typed, "today") == 0) {
        *time = (fl_now() / FL_DAY_SECONDS - yesterday) * FL_DAY_SECONDS;
        return TRUE;
    }
    if (fl_parse_duration(typed, &ago, NULL)) {
        *time = fl_now() - ago;
        return TRUE;
    }
    if (g_ascii_string_to_signed(typed + (*typed == '@'), 10, LEAST_SECONDS, MOST_SECONDS, time,
                                 NULL))
        return TRUE;
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        char date[16];
        const char *rest = read_date(typed, formats[i], date);
        g_autoptr(GDateTime) parsed = rest != NULL ? date_time_new(date, rest) : NULL;

        if (parsed != NULL) {
            *time = g_date_time_to_unix(parsed);
            return TRUE;
        }
    }
    return fl_fail(
        error, FL_ERROR_USAGE,
        "\"%s\" is not a date with the year first, such as 2026-11-01, or an age, such as 7d",
        text);
}
