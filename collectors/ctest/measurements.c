/* A test may name its own measurements as it likes, and only their place tells them from ctest's:
 *
 *     Exit Code, Exit Value
 *     those that the test printed
 *     Execution Time, Fail Reason, Processors, Completion Status, Command Line, Environment
 *     those of its MEASUREMENT property, sorted by name
 */
#include <string.h>

#include "collectors/ctest/reader.h"

static FlCtestField
find_field(const char *name)
{
    static const struct {
        const char *name;
        FlCtestField field;
    } measurements[] = {
        {"Execution Time", FIELD_LAST_SECONDS},  {"Completion Status", FIELD_LAST_COMPLETION},
        {"Exit Code", FIELD_EXIT_CODE},          {"Exit Value", FIELD_EXIT_VALUE},
        {"Fail Reason", FIELD_LAST_FAIL_REASON},
    };

    for (gsize i = 0; i < G_N_ELEMENTS(measurements); i++) {
        if (name[0] == measurements[i].name[0] && strcmp(name, measurements[i].name) == 0)
            return measurements[i].field;
    }
    return FIELD_NONE;
}

static void
settle(FlCtestReader *self)
{
    g_string_assign(self->fields[FIELD_SECONDS], self->fields[FIELD_LAST_SECONDS]->str);
    g_string_assign(self->fields[FIELD_COMPLETION], self->fields[FIELD_LAST_COMPLETION]->str);
    g_string_assign(self->fields[FIELD_FAIL_REASON], self->fields[FIELD_LAST_FAIL_REASON]->str);
    self->measuring.settled = TRUE;
}

void
fl_ctest_start_measurement(FlCtestReader *self, const char *name)
{
    FlMeasuring *measuring = &self->measuring;
    FlCtestField field = find_field(name);

    if (measuring->field == FIELD_LAST_COMPLETION && strcmp(name, "Command Line") == 0) {
        if (measuring->reason_is_own)
            g_string_truncate(self->fields[FIELD_LAST_FAIL_REASON], 0);
        settle(self);
    }
    if (field == FIELD_LAST_SECONDS || field == FIELD_LAST_FAIL_REASON)
        measuring->reason_is_own = field == FIELD_LAST_SECONDS;
    if ((field == FIELD_EXIT_CODE || field == FIELD_EXIT_VALUE) && self->fields[field]->len > 0)
        field = FIELD_NONE;
    measuring->field = field;
}

void
fl_ctest_end_measurements(FlCtestReader *self)
{
    /* Other programs write Test.xml too, in any order. */
    if (!self->measuring.settled)
        settle(self);
}
