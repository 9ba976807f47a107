#include "classifiers/warnings/place.h"

#include <string.h>

#include "classifiers/log/pattern.h"
#include "schema/records/checkout.h"

/* What a project keeps its code or its parts in, and what its build tree is called. */
#define SOURCES "src|sources?|inc(?:lude)?|packages|libs|modules|components"
#define TESTS "(?:unit.?)?tests?|testsuite|examples?|benchmarks?"
#define BUILD_TREE "(?:cmake-|_)?(?:builds?|bld)(?:[-_.\\d][^/]*)?"

static FlPattern layout = {"(?i)^(?:" SOURCES "|" TESTS ")$"};

/* What people call a checkout, or what has a compiler, a job's number, a date, a version or a hash
 * in it. */
static FlPattern checkout = {
    "(?i)^(?:" BUILD_TREE
    "|work(?:space|dir)?|ws|checkout|repo|proj(?:ect)?|master|develop|trunk|nightly|tmp(?:\\..*)?)$"
    "|(?:^|[-_])(?:gcc|clang|msvc|release)(?:$|[-_\\d])|^\\d+$|\\d\\d\\d"
    "|[-_.@#]\\d++(?!d)|(?:job|run|night(?:ly)?|work(?:space|er)?|ws|agent|slot|checkout|ci)\\d"
    "|(?:^|[-_.@])(?=[a-f]*\\d)[0-9a-f]{7,}$"};

/* The first of NAMES to keep, which is not before FLOOR. The one at FILE is the file's. */
static int
find_start(char *const *names, int floor, int file)
{
    int start = file;

    for (int i = file - 1; i >= 0; i--) {
        gboolean is_part = i > floor && fl_pattern_match(&layout, names[i - 1], NULL);

        if (fl_pattern_match(&layout, names[i], NULL) && (i >= floor || i == 0)) {
            start = i;
            continue;
        }
        if (i < floor || (!is_part && fl_pattern_match(&checkout, names[i], NULL)))
            break;
        /* A wrong merge hides a new warning, so the file's own folder is taken for the project's.
         */
        if (i == file - 1)
            start = i;
    }
    return start;
}

char *
fl_place_dup_path(const char *path)
{
    /* CTest's mark for the checkout, and where GitHub, Azure, Travis, GitLab and Jenkins put it. */
    static FlPattern root = {
        "^(?:/\\.\\.\\./[^/]+|.*/(?:(?:work|__w|a)/([^/]+)/\\1|\\d+/s|travis/build/[^/]+/[^/]+"
        "|builds/[\\w-]{8,9}/\\d+/[^/]+/[^/]+|(?i:\\.?jenkins(?:_home)?)/workspace/[^/]+))/"};
    /* No checkout lies higher than the end of this. */
    static FlPattern outside = {
        "^(?:/[A-Za-z]:)?(?:.*?[^/]/workspace/[^/]+|/(?:home|Users)/[^/]+/[^/]+"
        "|/(?:scratch|tmp|builds|usr|var|opt)/[^/]+|/[^/]+)/"};
    g_autofree char *resolved = fl_path_dup_resolved(path, strlen(path));
    int floor = 0;
    FlMatch match;

    if (!fl_path_is_whole(path))
        return g_strdup(resolved + 1);
    if (fl_pattern_match(&root, resolved, &match))
        return g_strdup(resolved + match.offsets[1]);
    if (*path != '.' && fl_pattern_match(&outside, resolved, &match)) {
        for (gsize i = 1; i < match.offsets[1]; i++)
            floor += resolved[i] == '/';
    }

    g_auto(GStrv) names = g_strsplit(resolved + 1, "/", -1);
    int count = (int)g_strv_length(names);

    return g_strjoinv("/", names + (count > 0 ? find_start(names, floor, count - 1) : 0));
}

const char *
fl_place_get_name(const char *path)
{
    static FlPattern first_folders = {"(?i)^(?:" BUILD_TREE "/)?(?:(?:" SOURCES ")/)*"};
    FlMatch match;

    return fl_pattern_match(&first_folders, path, &match) ? path + match.offsets[1] : path;
}
