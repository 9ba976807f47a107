/* Whose a cause is, and what that is judged by. */
#pragma once
#include "schema/records/json.h"

typedef enum {
    FL_OWNER_NONE,
    FL_OWNER_VERDICT,
    FL_OWNER_CONFIGURATION,
    FL_OWNER_CODEOWNERS,
} FlOwnerSource;

/* Owns its strings. */
typedef struct {
    GStrv names; /* empty for nobody; several where they share it */
    char *name;  /* all of them, with commas between; NULL for nobody */
    FlOwnerSource source;
    char *reason; /* a sentence, also for nobody; NULL if the project has nothing to go by */
} FlOwner;

/* NAMES has one a line, and is NULL for nobody. Takes REASON over. */
FlOwner *fl_owner_new(const char *names, FlOwnerSource source, char *reason);
void fl_owner_free(FlOwner *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlOwner, fl_owner_free)

/* NULL for FL_OWNER_NONE. */
const char *fl_owner_source_to_string(FlOwnerSource source);

/* NAME without the @ that CODEOWNERS puts first, and that people often leave out. */
const char *fl_owner_get_bare_name(const char *name);
/* Whether TYPED is one of its names, or all of them. Letter case and a first @ do not matter. */
gboolean fl_owner_is_called(const FlOwner *self, const char *typed);

/* Where the forges look for a CODEOWNERS. It ends with NULL. */
extern const char *const fl_codeowners_places[];
/* GitHub ignores a larger one, and so does faultline. */
#define FL_CODEOWNERS_LIMIT ((gsize)3 << 20)
