#include "classifiers/log/scan.h"

void
fl_scan_free(FlScan *self)
{
    g_ptr_array_unref(self->sections);
    g_array_unref(self->hits);
    g_ptr_array_unref(self->gave_up);
    g_free(self);
}

FlSection *
fl_section_find(FlSection *self, FlLevel level)
{
    while (self != NULL && self->level != level)
        self = self->parent;
    return self;
}

gboolean
fl_section_has_passed(const FlSection *self)
{
    while (self != NULL && self->state != FL_SECTION_PASSED)
        self = self->parent;
    return self != NULL;
}
