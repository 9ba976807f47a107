#include "tests/unit/slowdowns/site.h"

#include "classifiers/slowdowns/pool.h"

typedef struct {
    FlTimesheet *sheet;
    FlLap newest;
    GArray *retired;
} Configuration;

struct Site {
    guint count;
    Configuration *configurations;
};

Site *
site_new(guint configurations)
{
    Site self = {configurations, g_new0(Configuration, configurations)};

    for (guint i = 0; i < configurations; i++)
        self.configurations[i] = (Configuration){
            fl_timesheet_new(), .retired = g_array_new(FALSE, FALSE, sizeof(FlRise))};
    return g_memdup2(&self, sizeof self);
}

void
site_free(Site *self)
{
    for (guint i = 0; i < self->count; i++) {
        fl_timesheet_free(self->configurations[i].sheet);
        fl_lap_clear(&self->configurations[i].newest);
        g_array_unref(self->configurations[i].retired);
    }
    g_free(self->configurations);
    g_free(self);
}

void
site_add(Site *self, guint configuration, FlLap lap, const FlLapTimes *times)
{
    Configuration *own = &self->configurations[configuration];

    lap.number = own->newest.number + 1;
    fl_rises_follow(own->sheet, lap.number > 1 ? &own->newest : NULL, &lap, times, own->retired);
    fl_lap_clear(&own->newest);
    own->newest = lap;
}

static void
add_rises(GArray *all, guint configuration, const GArray *rises, gboolean near_limit)
{
    for (guint i = 0; rises != NULL && i < rises->len; i++) {
        FlPooledRise pooled = {configuration, g_array_index(rises, FlRise, i)};

        if (pooled.rise.near_limit == near_limit)
            g_array_append_val(all, pooled);
    }
}

static int
compare_tests(gconstpointer a, gconstpointer b)
{
    return (int)(((const FlPooledRise *)a)->rise.test - ((const FlPooledRise *)b)->rise.test);
}

GArray *
site_list_believed(const Site *self, gboolean near_limit)
{
    g_autoptr(GArray) all = g_array_new(FALSE, FALSE, sizeof(FlPooledRise));
    g_autoptr(GArray) own = g_array_new(FALSE, FALSE, sizeof(FlPooledRise));
    GArray *believed = g_array_new(FALSE, FALSE, sizeof(FlPooledRise));

    for (guint i = 0; i < self->count; i++) {
        add_rises(all, i, self->configurations[i].retired, near_limit);
        add_rises(all, i, self->configurations[i].newest.rises, near_limit);
    }
    g_array_sort(all, compare_tests);
    for (guint i = 0; i < all->len; i++) {
        const FlPooledRise *pooled = &g_array_index(all, FlPooledRise, i);

        g_array_append_vals(own, pooled, 1);
        if (i + 1 < all->len && compare_tests(pooled, pooled + 1) == 0)
            continue;
        fl_pool_rises(own);
        for (guint j = 0; j < own->len; j++) {
            if (g_array_index(own, FlPooledRise, j).episode != 0)
                g_array_append_val(believed, g_array_index(own, FlPooledRise, j));
        }
        g_array_set_size(own, 0);
    }
    return believed;
}
