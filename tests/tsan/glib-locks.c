/* GLib builds its locks on futexes and atomics that ThreadSanitizer does not see, so it would
 * report everything they guard. These definitions take the place of GLib's in our code: each calls
 * the real one and tells the sanitizer what it orders. GRWLock, GRecMutex and GThread are pthreads
 * underneath and need nothing. */
#include <dlfcn.h>
#include <glib.h>

/* Weak, so that clang-tidy and a plain build need no sanitizer. */
void __tsan_acquire(void *address) __attribute__((weak));
void __tsan_release(void *address) __attribute__((weak));

#define REAL(name) ((__typeof__(&(name)))find_real(&real, #name))

static void *
find_real(void **cache, const char *name)
{
    void *function = __atomic_load_n(cache, __ATOMIC_RELAXED);

    if (function == NULL) {
        function = dlsym(RTLD_NEXT, name);
        __atomic_store_n(cache, function, __ATOMIC_RELAXED);
    }
    return function;
}

void
g_mutex_lock(GMutex *mutex)
{
    static void *real;

    REAL(g_mutex_lock)(mutex);
    __tsan_acquire(mutex);
}

gboolean
g_mutex_trylock(GMutex *mutex)
{
    static void *real;

    if (!REAL(g_mutex_trylock)(mutex))
        return FALSE;
    __tsan_acquire(mutex);
    return TRUE;
}

void
g_mutex_unlock(GMutex *mutex)
{
    static void *real;

    __tsan_release(mutex);
    REAL(g_mutex_unlock)(mutex);
}

void
g_cond_wait(GCond *cond, GMutex *mutex)
{
    static void *real;

    __tsan_release(mutex);
    REAL(g_cond_wait)(cond, mutex);
    __tsan_acquire(mutex);
}

gboolean
g_cond_wait_until(GCond *cond, GMutex *mutex, gint64 end_time)
{
    static void *real;

    __tsan_release(mutex);
    gboolean signalled = REAL(g_cond_wait_until)(cond, mutex, end_time);

    __tsan_acquire(mutex);
    return signalled;
}

/* Whoever takes ITEM from a queue sees what was written before it was put there. */
static gpointer
taken(gpointer item)
{
    if (item != NULL)
        __tsan_acquire(item);
    return item;
}

void
g_async_queue_push(GAsyncQueue *queue, gpointer data)
{
    static void *real;

    __tsan_release(data);
    REAL(g_async_queue_push)(queue, data);
}

void
g_async_queue_push_front(GAsyncQueue *queue, gpointer data)
{
    static void *real;

    __tsan_release(data);
    REAL(g_async_queue_push_front)(queue, data);
}

gpointer
g_async_queue_pop(GAsyncQueue *queue)
{
    static void *real;

    return taken(REAL(g_async_queue_pop)(queue));
}

gpointer
g_async_queue_try_pop(GAsyncQueue *queue)
{
    static void *real;

    return taken(REAL(g_async_queue_try_pop)(queue));
}

gpointer
g_async_queue_timeout_pop(GAsyncQueue *queue, guint64 timeout)
{
    static void *real;

    return taken(REAL(g_async_queue_timeout_pop)(queue, timeout));
}

/* A pool's own function and data, behind ours. */
typedef struct {
    GFunc function;
    gpointer data;
    char pushed, finished; /* only their addresses are used */
} Pool;

static void
run_task(gpointer task, gpointer data)
{
    Pool *pool = data;

    __tsan_acquire(&pool->pushed);
    pool->function(task, pool->data);
    __tsan_release(&pool->finished);
}

GThreadPool *
g_thread_pool_new(GFunc func, gpointer user_data, gint max_threads, gboolean exclusive,
                  GError **error)
{
    static void *real;
    Pool *pool = g_new0(Pool, 1);

    *pool = (Pool){.function = func, .data = user_data};
    return REAL(g_thread_pool_new)(run_task, pool, max_threads, exclusive, error);
}

gboolean
g_thread_pool_push(GThreadPool *pool, gpointer data, GError **error)
{
    static void *real;

    __tsan_release(&((Pool *)pool->user_data)->pushed);
    return REAL(g_thread_pool_push)(pool, data, error);
}

void
g_thread_pool_free(GThreadPool *pool, gboolean immediate, gboolean wait_)
{
    static void *real;
    Pool *ours = pool->user_data;

    REAL(g_thread_pool_free)(pool, immediate, wait_);
    if (!wait_)
        return;
    __tsan_acquire(&ours->finished);
    g_free(ours);
}

/* The parentheses keep GLib's macros of the same names from expanding. */
gboolean(g_once_init_enter)(volatile void *location)
{
    static void *real;
    gboolean first = REAL(g_once_init_enter)(location);

    __tsan_acquire((void *)location);
    return first;
}

void(g_once_init_leave)(volatile void *location, gsize result)
{
    static void *real;

    __tsan_release((void *)location);
    REAL(g_once_init_leave)(location, result);
}

typedef struct {
    GOnce *once;
    GThreadFunc function;
    gpointer data;
} Once;

/* g_once() reads the status atomically in our own code, and comes here only until it is ready. */
static gpointer
run_once(gpointer data)
{
    const Once *call = data;
    gpointer result = call->function(call->data);

    __tsan_release((void *)&call->once->status);
    return result;
}

gpointer
g_once_impl(GOnce *once, GThreadFunc func, gpointer arg)
{
    static void *real;
    gpointer result = REAL(g_once_impl)(once, run_once, &(Once){once, func, arg});

    __tsan_acquire((void *)&once->status);
    return result;
}
