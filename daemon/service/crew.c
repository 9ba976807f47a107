#include "daemon/service/crew.h"

#include <gio/gio.h>

/* After a failure, such as on a full disk. */
#define RETRY_DELAY (2 * G_TIME_SPAN_SECOND)

typedef struct {
    const FlCrewWork *work;
    gint64 project;
    gint64 last_start;
    GThread *thread;
    int finished; /* atomic; the rest are the thread's until then */
    gpointer kept;
    char *problem;
    gint64 retry_time;
} Member;

struct FlCrew {
    guint size;
    FlCrewWork work;
    GHashTable *members; /* a project's id to its Member */
    GQueue keeping;      /* those that are at work or have something kept, the last started first */
};

static void
let_go(Member *member)
{
    g_clear_pointer(&member->thread, g_thread_join);
    if (member->kept != NULL)
        member->work->free_kept(g_steal_pointer(&member->kept));
}

static void
free_member(gpointer data)
{
    let_go(data);
    g_free(((Member *)data)->problem);
    g_free(data);
}

FlCrew *
fl_crew_new(guint size, const FlCrewWork *work)
{
    FlCrew crew = {size, *work, g_hash_table_new_full(NULL, NULL, NULL, free_member)};

    return g_memdup2(&crew, sizeof crew);
}

void
fl_crew_free(FlCrew *self)
{
    g_hash_table_unref(self->members);
    g_queue_clear(&self->keeping);
    g_free(self);
}

static gpointer
run(gpointer data)
{
    Member *member = data;
    const FlCrewWork *work = member->work;
    g_autoptr(GError) error = NULL;

    if (!work->run(member->project, &member->kept, work->data, &error))
        member->retry_time = g_get_monotonic_time() + RETRY_DELAY;
    if (error != NULL && g_strcmp0(error->message, member->problem) != 0 &&
        !g_error_matches(error, G_IO_ERROR, G_IO_ERROR_CANCELLED))
        g_warning("%s", error->message);
    g_free(member->problem);
    member->problem = error != NULL ? g_strdup(error->message) : NULL;
    g_atomic_int_set(&member->finished, TRUE);
    work->done(work->data);
    return NULL;
}

static Member *
get_member(FlCrew *self, gint64 project)
{
    Member *member = g_hash_table_lookup(self->members, GSIZE_TO_POINTER(project));

    if (member == NULL) {
        member = g_memdup2(&(Member){&self->work, project}, sizeof(Member));
        g_hash_table_insert(self->members, GSIZE_TO_POINTER(project), member);
    }
    return member;
}

/* FALSE if every place is taken by work under way. */
static gboolean
make_room(FlCrew *self, const Member *member)
{
    if (g_queue_remove(&self->keeping, member) || self->keeping.length < self->size)
        return TRUE;
    for (GList *item = self->keeping.tail; item != NULL; item = item->prev) {
        if (((Member *)item->data)->thread == NULL) {
            let_go(item->data);
            g_queue_delete_link(&self->keeping, item);
            return TRUE;
        }
    }
    return FALSE;
}

static int
compare_starts(gconstpointer left, gconstpointer right)
{
    const Member *a = *(Member *const *)left;
    const Member *b = *(Member *const *)right;

    return (a->last_start > b->last_start) - (a->last_start < b->last_start);
}

gboolean
fl_crew_dispatch(FlCrew *self, const GArray *projects)
{
    g_autoptr(GPtrArray) ready = g_ptr_array_new();
    gboolean idle = projects->len == 0;

    for (GList *item = self->keeping.head; item != NULL; item = item->next) {
        Member *member = item->data;

        if (g_atomic_int_get(&member->finished))
            g_clear_pointer(&member->thread, g_thread_join);
        idle &= member->thread == NULL;
    }
    for (guint i = 0; i < projects->len; i++) {
        Member *member = get_member(self, g_array_index(projects, gint64, i));

        if (member->thread == NULL && g_get_monotonic_time() >= member->retry_time)
            g_ptr_array_add(ready, member);
    }
    g_ptr_array_sort(ready, compare_starts);
    for (guint i = 0; i < ready->len && make_room(self, ready->pdata[i]); i++) {
        Member *member = ready->pdata[i];

        g_queue_push_head(&self->keeping, member);
        g_atomic_int_set(&member->finished, FALSE);
        member->last_start = g_get_monotonic_time();
        /* Where no thread can start, the next dispatch tries again. */
        member->thread = g_thread_try_new("project", run, member, NULL);
    }
    return idle;
}
