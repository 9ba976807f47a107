/* Which slowdowns are one cause: those that one change can have begun. */
#pragma once
#include "schema/records/cause.h"
#include "schema/records/outline.h"

typedef struct {
    /* Lent by the caller. */
    const FlSignature *signature;
    const GArray *outlines; /* of FlIncidentOutline, at least one */
    /* Set by fl_together_find(); NULL for one that leads or stands alone. */
    const FlSignature *leader;
} FlCompanion;

/* COMPANIONS (of FlCompanion) are all of a project's slowdowns, in any order. It sorts them. */
void fl_together_find(GArray *companions);
