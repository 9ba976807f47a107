#include "classifiers/log/stack.h"

#include "classifiers/log/mask.h"
#include "classifiers/log/pattern.h"
#include "classifiers/log/symbol.h"

#define MAX_LINES_BEFORE 14 /* of its writer, between a message and its trace */
#define MAX_LINES_BETWEEN 3 /* between two frames: a source line, or wrapped arguments */
#define MAX_LINES 4000      /* searched for one trace; it bounds the time of a hit */
#define MAX_TORN_LINES 400  /* read for a stack that other ranks' lines break up */
#define MAX_FILE 400        /* a deep path fits */
#define MAX_FUNCTION 200    /* it goes into titles and fingerprints */
/* Bytes without a frame, since one line can be of any length. */
#define MAX_GAP ((gsize)64 * FL_LINE_PIECE)

#define HEX "0x[0-9a-fA-F]+"
#define INDEX "#(?<index>\\d+):? +"
#define SOURCE "(?<file>[^\\s:()]+):(?<line>\\d+)(?::\\d+)?"

static FlPattern formats[] = {
    /* glibc's backtrace(), under Open MPI, UCX or by itself */
    {"^(?:\\[ ?(?<index>\\d+)\\] |(?:\\[bt\\] )?#?(?<index>\\d+):? +)?(?:(?<file>[^\\s(\\[]+)"
     "(?:\\((?<function>[^\\s+)]*)(?:\\+\\w+)?\\))? ?)?\\[" HEX "\\]$"},
    /* a sanitizer with no source, or no symbol */
    {"^" INDEX HEX " +(?:in (?<function>.+) )?\\((?<file>[^\\s()]+)\\+" HEX
     "\\)(?: \\(BuildId.*)?$"},
    /* systemd-coredump */
    {"^" INDEX HEX " (?!in )(?<function>\\S+) \\((?<file>\\S+)(?: \\+ " HEX ")?\\)$"},
    /* glog, Abseil and folly */
    {"^@ +(?:" HEX
     "|[0-9a-f]{16}) +(?:(?:\\d+|\\(unknown\\)) +)?(?:\\(unknown\\)|(?<function>.+))$"},
    /* backward-cpp */
    {"^" INDEX
     "(?:Object|Source) \"(?<file>[^\"]*)\", (?:at \\w+|line (?<line>\\d+)), in ?(?<function>.*)"},
    /* gdb, cuda-gdb, OpenFOAM */
    {"^" INDEX "(?:" HEX " in )?(?<function>.+) (?:at|from|in(?= \")) \"?(?<file>[^\\s:\"]+)\"?"
     "(?::(?:(?<line>\\d+)|\\?))?$"},
    /* a sanitizer with source */
    {"^" INDEX "(?:" HEX " in )?(?<function>.+?) (?:" SOURCE "|(?<file>/\\S+)|<null>)"
     "(?: \\(\\S+\\+" HEX "\\))?(?: \\(BuildId.*)?$"},
    /* deal.II */
    {"^" INDEX "(?<file>\\S*/\\S+): (?<function>.*)"},
    /* gdb or gfortran, with the source on the next line or nowhere */
    {"^" INDEX "(?:" HEX
     " +in (?<function>.+)|(?<function>[\\w:~]+(?:<.*| ?\\(.*)|<signal handler called>)"
     "|" HEX ")$"},
    /* gdb, where the program stopped */
    {"^" HEX " in (?<function>.+) (?:at|from) (?<file>[^\\s:]+)(?::(?<line>\\d+))?$"},
    /* UCX with symbols */
    {"^(?<index>\\d+) +" HEX " (?<function>.+?) +(?<file>\\S+):(?<line>\\d+)$"},
    /* macOS */
    {"^(?:\\[ ?(?<index>\\d+)\\] )?\\d+ +(?<file>\\S+) +" HEX " (?<function>.+) \\+ \\d+$"},
    /* Kokkos */
    {"^\\[" HEX "\\] (?<function>.+)"},
    /* valgrind */
    {"^(?:at|by) " HEX ": (?<function>.+?)(?: \\((?:in (?<file>[^()]+)|" SOURCE ")\\))?$"},
    /* compute-sanitizer */
    {"^=+ +Host Frame: ?(?<function>.*?)(?: in " SOURCE ")? ?\\[" HEX "\\](?: in (?<file>\\S+))?$"},
    /* Intel Fortran */
    {"^(?<file>\\S+) +[0-9A-F]{16} +(?<function>\\S+) +Unknown +\\S+$"},
    {"^\\S+ +[0-9A-F]{16} +(?<function>\\S+) +(?<line>\\d+) +(?<file>\\S+)$"},
    /* lldb */
    {"^(?:\\* )?frame " INDEX HEX " (?:[^`]+`(?<function>.+) at " SOURCE
     "|(?<file>[^`]+)`(?<function>.+?)(?: \\+ \\d+)?)$"},
    /* PETSc */
    {"^PETSC ERROR: " INDEX "(?<function>\\w+)\\(\\) (?:at " SOURCE
     "|line (?<line>\\d+) in (?<file>\\S+))"},
    /* GCC's own crash */
    {"^" HEX " (?<function>[A-Za-z_][\\w:]+)(?:[(<].*)?$"},
};

/* Python and Teuchos, which print the innermost frame last. */
static FlPattern outermost_first = {
    "^(?:Binary f|F)ile \"(?<file>[^\"]+)\", (?:line (?<line>\\d+),? )?in (?<function>.+)"};

/* Raising a signal, reporting it, allocating, waiting and starting up: never the defect. */
static FlPattern machinery = {
    "^(?:_(?!_tcf)\\w*|.*\\b_M_(?:invoke|run)|g?signal|raise|abort|exit|killpg|sigaction|clone3?|"
    "start_thread"
    "|pthread_\\w+|sched_yield|(?:clock_)?nanosleep|u?sleep|pause|p?poll|p?select|epoll_\\w+|futex_"
    "\\w+"
    "|syscall|read|write|wait\\w{0,3}|sem_\\w+|clock_gettime|dl\\w+|call_init|\\w{0,3}alloc|c?free|"
    "malloc_\\w+|(?:posix_)?memalign|aligned_alloc|strndup|v?asprintf|get(?:line|delim)|fopen"
    "|pow|exp|log|sqrt|wrap_\\w+|mem(?:cpy|move|set|cmp)|str(?:n?cpy|n?len|n?cmp|dup|cat)|operator|"
    "gomp_\\w+|"
    "for_+\\w+"
    "|(?:__gnu_cxx|__cxxabiv1|__[a-z]*san|__sanitizer|__interception|backward)::.*"
    "|std::(?:terminate|__throw\\w+|rethrow_exception|this_thread.*|condition_variable.*)"
    "|ucs_(?:fatal|handle|debug|error|log)\\w+|opal_(?:progress\\w*|condition_wait|backtrace\\w+)"
    "|Kokkos::(?:abort|Impl::(?:save_stacktrace|host_abort|throw_runtime\\w+))"
    "|do_system|handle_signal|crash_signal|internal_error|fancy_abort|diagnostic_\\w+"
    "|.*(?i:print_?(?:stack|trace|backtrace)|stack_?trace|(?:sig|signal|segv|error)_?handler).*)$"};
static FlPattern library_function = {
    "^(?:(?:std|boost|Kokkos|Teuchos|Eigen|RAJA|thrust|cub|sycl|testing|Catch|doctest|MPI|pybind11)"
    "::"
    "|P?MPI[A-Z]*_|p?mpi_|(?:ompi|opal|orte|prte|pmix|mca|uc[pmst]|ofi|psm[23]|ibv|hsa|GOMP|kmp)_"
    "|(?:cu|cuda|hip|nccl|ze)[A-Z]|H5(?:[A-Z]*_|::|close)|Py[A-Z_])"};
static FlPattern library_file = {
    "^/usr/(?:include|lib\\w*)/|^/lib(?:64|32)?/|/include/c\\+\\+/|/(?:site|dist)-packages/|/lib/"
    "python\\d"
    /* valgrind gives an inlined function no namespace, and its file no folder. */
    "|^(?:stl_\\w+|new_allocator|alloc(?:ator|_traits|ated_ptr)|(?:unique|shared)_ptr\\w*|basic_"
    "string"
    "|hashtable\\w*)\\.h$|^(?:vector|basic_string)\\.tcc$"
    "|sysdeps/|libsanitizer/|compiler-rt/|vg_replace_|Kokkos_\\w+\\.[ch]pp|(?:^|/"
    ")(?:ld-|libsystem_|lib(?:c|m|dl|pthread"
    "|stdc\\+\\+|c\\+\\+\\w*|gcc_s|gfortran|i?g?omp5?|[a-z]{1,2}san|mpi\\w*|open-\\w+|uc[pmst]\\w*|"
    "fabric|cuda\\w*"
    "|amdhip64|python[\\d.]*)[.-])"};

static gboolean
is_machinery(const FlFrame *frame)
{
    return frame->function == NULL || fl_pattern_match(&machinery, frame->function, NULL);
}

static void
judge_owner(FlFrame *frame)
{
    frame->own = !is_machinery(frame) &&
                 !fl_pattern_match(&library_function, frame->function, NULL) &&
                 (frame->file == NULL || !fl_pattern_match(&library_file, frame->file, NULL));
}

static guint
read_number(const FlMatch *match, const char *name)
{
    g_autofree char *digits = fl_match_dup(match, name);

    return digits != NULL ? (guint)MIN(g_ascii_strtoull(digits, NULL, 10), G_MAXINT) : 0;
}

static void
set_source(FlFrame *frame, const FlMatch *match)
{
    g_autofree char *file = fl_match_dup(match, "file");

    if (file != NULL && *file != '?') {
        g_free(frame->file);
        frame->file = fl_text_dup_short(file, MAX_FILE);
        frame->line = read_number(match, "line");
    }
    judge_owner(frame);
}

static FlFrame *
frame_new(const FlMatch *match, guint log_line)
{
    FlFrame *frame = g_new0(FlFrame, 1);
    g_autofree char *symbol = fl_match_dup(match, "function");
    g_autofree char *name = symbol != NULL ? fl_symbol_dup_name(symbol) : NULL;

    frame->function = name != NULL ? fl_text_dup_short(name, MAX_FUNCTION) : NULL;
    frame->log_line = log_line;
    set_source(frame, match);
    return frame;
}

static GPtrArray *
frames_new(void)
{
    return g_ptr_array_new_with_free_func((GDestroyNotify)fl_frame_free);
}

static gboolean
match_frame(const char *text, FlMatch *match)
{
    static FlPattern likely = {"#\\d|0x[0-9a-fA-F]|[0-9A-F]{16}|^@ "};

    if (!fl_pattern_match(&likely, text, NULL))
        return FALSE;
    for (gsize i = 0; i < G_N_ELEMENTS(formats); i++) {
        if (fl_pattern_match(&formats[i], text, match))
            return TRUE;
    }
    return FALSE;
}

/* Open MPI writes a frame in three pieces, so ranks that crash together tear each other's lines. */
static gboolean
is_torn(const FlLine *line, FlWriter writer)
{
    static FlPattern piece = {"^(?:\\[ ?\\d+\\] )?\\[[\\w.-]+:\\d+\\] |^\\[ ?\\d+\\] \\[ ?\\d+\\]"};

    return writer.process != 0 && line->writer.process != 0 &&
           fl_pattern_match(&piece, line->text->str, NULL);
}

/* Whose frames they are is lost, but such ranks are in one place: each frame counts once. */
static GPtrArray *
read_torn_traces(const FlLog *log, FlCursor place, guint end)
{
    static FlPattern frame = {
        "(?<where>(?<file>[^\\s()[\\]]++)\\((?<function>[^\\s+)]*)[+\\w]*\\))\\[" HEX "\\]$"};
    g_autoptr(GHashTable) seen = g_hash_table_new_full(g_str_hash, g_str_equal, g_free, NULL);
    GPtrArray *frames = frames_new();
    g_auto(FlLine) line = {0};
    FlMatch match;

    for (int left = MAX_TORN_LINES; left > 0 && frames->len < FL_STACK_MAX_FRAMES &&
                                    place.number < end && fl_log_read(log, place, &line);
         left--, place = line.next) {
        if (fl_pattern_match(&frame, line.text->str, &match) &&
            g_hash_table_add(seen, fl_match_dup(&match, "where")))
            g_ptr_array_add(frames, frame_new(&match, place.number));
    }
    return frames;
}

/* Reads one trace that starts within PATIENCE lines of PLACE, and moves PLACE past it. */
static GPtrArray *
read_trace(const FlLog *log, FlCursor *place, guint end, FlWriter writer, guint patience)
{
    static FlPattern delivery = {"<signal handler called>|\\b(?:__restore_rt|_sigtramp)\\b"};
    static FlPattern wrapped = {"(?:^|\\) )(?:at|from) (?<file>[^\\s:]+)(?::(?<line>\\d+))?$"};
    GPtrArray *frames = frames_new();
    g_auto(FlLine) line = {0};
    const FlCursor start = *place;
    guint last_index = 0;
    FlMatch match;

    for (FlCursor at = *place; patience > 0 && at.number < end && fl_log_read(log, at, &line) &&
                               at.offset - place->offset < MAX_GAP;
         at = line.next) {
        if (is_torn(&line, writer)) {
            g_ptr_array_unref(frames);
            return read_torn_traces(log, start, end);
        }
        if (!fl_writer_may_be(writer, line.writer))
            continue;
        if (!match_frame(line.text->str, &match)) {
            if (frames->len > 0 && fl_pattern_match(&wrapped, line.text->str, &match))
                set_source(frames->pdata[frames->len - 1], &match);
            else if (frames->len > 0 &&
                     (line.text->len == 0 || strstr(line.text->str, "alloc'd") != NULL))
                break;
            patience--;
            continue;
        }

        guint index = read_number(&match, "index");
        if (index < last_index)
            break;
        if (frames->len == 1 && g_str_has_prefix(line.text->str, "#0 "))
            g_ptr_array_set_size(frames, 0); /* gdb names the place, then the trace repeats it */
        if (fl_pattern_match(&delivery, line.text->str, NULL))
            g_ptr_array_set_size(frames, 0); /* those so far are the handler's own */
        if (frames->len < FL_STACK_MAX_FRAMES)
            g_ptr_array_add(frames, frame_new(&match, at.number));
        last_index = index;
        writer = line.writer;
        patience = MAX_LINES_BETWEEN + 1;
        *place = line.next;
    }
    return frames;
}

static GPtrArray *
read_traceback_before(const FlLog *log, FlCursor place)
{
    GPtrArray *frames = frames_new();
    g_auto(FlLine) line = {0};
    FlMatch match;

    for (int patience = MAX_LINES_BETWEEN + 1, blanks = 0;
         patience > 0 && frames->len < FL_STACK_MAX_FRAMES && fl_log_read_before(log, place, &line);
         patience--) {
        place = line.place;
        if (g_str_has_prefix(line.text->str, "Traceback ("))
            break;
        if (line.text->len == 0 && blanks++ < MAX_LINES_BETWEEN)
            patience++;
        if (fl_pattern_match(&outermost_first, line.text->str, &match)) {
            g_ptr_array_add(frames, frame_new(&match, place.number));
            patience = MAX_LINES_BETWEEN + 2;
        }
    }
    return frames;
}

static gboolean
has_function(const GPtrArray *frames, guint count, FlPattern *names)
{
    for (guint i = 0; i < MIN(frames->len, count); i++) {
        const FlFrame *frame = frames->pdata[i];

        if (frame->function != NULL && fl_pattern_match(names, frame->function, NULL))
            return TRUE;
    }
    return FALSE;
}

static FlPattern entry_point = {"^(?:main|MAIN_*)$"};

static int
rate_thread(const GPtrArray *frames, gboolean hung)
{
    static FlPattern waiting = {
        "wait|poll|select|sleep|yield|futex|accept|pause|^(?:__GI_|__libc_|_)*read$"};
    const FlFrame *culprit = fl_stack_get_culprit(frames);

    return (frames->len > 0 ? 1 : 0) + (has_function(frames, G_MAXUINT, &entry_point) ? 1 : 0) +
           (culprit != NULL && culprit->own ? 2 : 0) +
           (!hung && frames->len > 0 && !has_function(frames, 2, &waiting) ? 4 : 0);
}

/* Ranks are printed in any order, so a tie goes by name. */
static gboolean
is_better_thread(const GPtrArray *frames, const GPtrArray *best, gboolean hung)
{
    int lead = rate_thread(frames, hung) - rate_thread(best, hung);
    const FlFrame *culprit = fl_stack_get_culprit(frames);
    const FlFrame *rival = fl_stack_get_culprit(best);

    if (lead != 0 || culprit == NULL || rival == NULL)
        return lead > 0;
    return strcmp(culprit->function, rival->function) < 0;
}

/* Takes over both. */
static GPtrArray *
keep_better_thread(GPtrArray *frames, GPtrArray *best, gboolean hung)
{
    gboolean better = is_better_thread(frames, best, hung);

    g_ptr_array_unref(better ? best : frames);
    return better ? frames : best;
}

GPtrArray *
fl_stack_choose_waiting(GPtrArray *best, const FlLog *log, const FlLine *first, guint end)
{
    FlCursor place = first->place;

    return keep_better_thread(read_trace(log, &place, end, first->writer, 1), best ?: frames_new(),
                              TRUE);
}

/* Takes over BEST, the trace that ends at PLACE, and looks for a better thread after it. */
static GPtrArray *
choose_thread(const FlLog *log, FlCursor place, guint end, GPtrArray *best, gboolean hung)
{
    static FlPattern header = {"^Thread [\\d.]+ \\("};
    g_auto(FlLine) line = {0};

    for (int patience = MAX_LINES_BEFORE;
         patience > 0 && place.number < end && fl_log_read(log, place, &line); patience--) {
        place = line.next;
        if (!fl_pattern_match(&header, line.text->str, NULL))
            continue;
        best = keep_better_thread(read_trace(log, &place, end, line.writer, MAX_LINES_BETWEEN),
                                  best, hung);
        patience = MAX_LINES_BEFORE;
    }
    return best;
}

GPtrArray *
fl_stack_read(const FlLog *log, FlCursor place, guint end, gboolean hung)
{
    g_autoptr(GPtrArray) traceback = read_traceback_before(log, place);
    g_auto(FlLine) line = {0};

    if (traceback->len > 0 || !fl_log_read(log, place, &line))
        return g_steal_pointer(&traceback);
    end = MIN(end, place.number + MAX_LINES);

    GPtrArray *first = read_trace(log, &place, end, line.writer, MAX_LINES_BEFORE);
    return first->len > 0 ? choose_thread(log, place, end, first, hung) : first;
}

const FlFrame *
fl_stack_get_top(const GPtrArray *frames)
{
    for (guint i = 0; i < frames->len; i++) {
        if (!is_machinery(frames->pdata[i]))
            return frames->pdata[i];
    }
    return NULL;
}

const FlFrame *
fl_stack_get_culprit(const GPtrArray *frames)
{
    static FlPattern harness = {
        "^(?:std|testing|Catch|doctest|Teuchos::UnitTest\\w+)::|^(?:cu|cuda|hip)[A-Z]"};
    /* What lies above it depends on the machine's network. */
    static FlPattern mpi_call = {"^P?MPI_[A-Z][a-z]"};
    const FlFrame *library = NULL;

    for (guint i = 0; i < frames->len; i++) {
        const FlFrame *frame = frames->pdata[i];

        if (is_machinery(frame) || fl_pattern_match(&harness, frame->function, NULL))
            continue;
        /* Every program has a main(): it tells only with its source file. */
        if (fl_pattern_match(&entry_point, frame->function, NULL))
            return frame->line > 0 ? frame : library;
        if (frame->own)
            return frame;
        if (library == NULL || fl_pattern_match(&mpi_call, frame->function, NULL))
            library = frame;
    }
    return library;
}

static gboolean
is_unnamed_libc(const FlFrame *frame)
{
    return frame->function == NULL && frame->file != NULL &&
           g_str_has_prefix(fl_path_get_base(frame->file), "libc.so");
}

gboolean
fl_stack_is_at_exit(const GPtrArray *frames)
{
    static FlPattern at_exit = {
        "^(?:_*(?:GI_)?exit|_*run_exit_handlers|__cxa_finalize\\w*|_dl_(?:call_)?fini"
        "|__do_global_dtors\\w*|_*(?:GI___)?call_tls_dtors|__tcf_\\w+)$"};
    guint unnamed = 0;

    if (has_function(frames, G_MAXUINT, &at_exit))
        return TRUE;
    /* A libc without symbols has one frame above __libc_start_main() while main() runs, and three
     * once exit() runs the handlers. */
    for (guint i = 0; i < frames->len; i++) {
        const FlFrame *frame = frames->pdata[i];

        if (unnamed >= 2 && g_strcmp0(frame->function, "__libc_start_main") == 0)
            return TRUE;
        unnamed = is_unnamed_libc(frame) ? unnamed + 1 : 0;
    }
    return FALSE;
}
