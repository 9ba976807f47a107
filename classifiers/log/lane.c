#include "classifiers/log/lane.h"

#include "classifiers/log/mask.h"

static FlHit *
get_hit(const FlLane *self, guint index)
{
    return &g_array_index(self->scan->hits, FlHit, index);
}

void
fl_lane_close(FlLane *self, FlLevel level, FlCursor end)
{
    while (self->current->level >= level && self->current->parent != NULL) {
        FlSection *section = self->current;

        section->end = end;
        if (section->state == FL_SECTION_OPEN &&
            (section->level == level || section->level != FL_LEVEL_CASE))
            section->state = FL_SECTION_CLOSED;
        self->last_closed = section;
        self->current = section->parent;
        self->settled = self->scan->hits->len;
    }
}

FlSection *
fl_lane_open(FlLane *self, FlLevel level, const char *name)
{
    GPtrArray *sections = self->scan->sections;
    const GArray *hits = self->scan->hits;
    FlSection *section = sections->pdata[sections->len - 1];

    /* A passed case that holds no hit is of no more use, and there may be millions. */
    if (self->last_closed != NULL && section == self->last_closed &&
        section->level == FL_LEVEL_CASE && section->state == FL_SECTION_PASSED &&
        (hits->len == 0 || get_hit(self, hits->len - 1)->place.offset < section->start.offset)) {
        self->last_closed = NULL;
        g_free(section->name);
    } else {
        section = g_new(FlSection, 1);
        g_ptr_array_add(sections, section);
    }
    *section =
        (FlSection){.parent = self->current,
                    .level = level,
                    .name = name != NULL ? fl_text_dup_short(name, FL_SECTION_MAX_NAME) : NULL,
                    .status = FL_STATUS_FAILED,
                    .start = self->line->place,
                    .label = self->current->label};
    self->current = section;
    return section;
}

FlSection *
fl_lane_enclose(FlLane *self, FlLevel level, const char *name)
{
    const FlSection *outer = self->current;
    FlCursor start = self->last_closed != NULL ? self->last_closed->end : outer->start;
    FlSection *section = fl_lane_open(self, level, name);

    for (guint i = self->settled; i < self->scan->hits->len; i++) {
        if (get_hit(self, i)->section == outer)
            get_hit(self, i)->section = section;
    }
    section->start = start.offset > outer->start.offset ? start : outer->start;
    return section;
}
