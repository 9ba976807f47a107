/* A daemon that is sent a file cannot see the job or the machine that it came from. So the sender
 * reads the file too, and passes on what applies to it. */
#include <unistd.h>

#include "collectors/files/files.h"
#include "collectors/files/identity.h"

typedef struct {
    FlCollect lent;
    FlPart *stamped; /* of a console log that knows its build */
} Trial;

/* One request speaks for every part of an archive, so what one of them declines is lent to none. */
static gboolean
try_part(FlPart *part, gpointer data, GError **error)
{
    Trial *trial = data;

    if (part->revision == NULL)
        trial->lent.revision = NULL;
    if (part->ref == NULL)
        trial->lent.ref = NULL;
    if (part->change_id == NULL)
        trial->lent.change_id = NULL;
    if (part->url == NULL)
        trial->lent.url = NULL;
    if (part->pulled && trial->stamped == NULL)
        trial->stamped = part;
    else
        fl_part_free(part);
    return TRUE;
}

/* Whatever is wrong with the file, the daemon will say. */
static FlPart *
try_file(FlCollect collect, int fd, const char *name, FlCollect *lent)
{
    Trial trial = {.lent = *lent};

    collect.on_part = try_part;
    collect.data = &trial;
    if (lseek(fd, 0, SEEK_SET) == 0)
        fl_collect_fd(&collect, fd, name, NULL);
    *lent = trial.lent;
    return trial.stamped;
}

void
fl_collect_lend_to_file(FlCollect *self, int fd, const char *name, GStringChunk *strings)
{
    FlCollect given = *self;

    fl_collect_fill_defaults(self);

    g_autoptr(FlPart) here = try_file(given, fd, name, self);

    if (here == NULL)
        return;
    self->site = given.site;
    self->build = given.build;
    self->group = given.group;
    given.defaults = NULL;

    g_autoptr(FlPart) there = try_file(given, fd, name, &given);

    if (there != NULL)
        return;
    /* Only the build tree told which build the log is of. */
    self->site = g_string_chunk_insert(strings, here->site);
    self->build = g_string_chunk_insert(strings, here->name);
    self->group = g_string_chunk_insert(strings, here->group);
    self->time = fl_stamp_get_time(here->stamp);
}
