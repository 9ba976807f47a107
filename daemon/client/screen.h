/* Hides a project's secrets in results that a command shows, and that the project does not store.
 * A daemon keeps its patterns to itself, so it is sent the texts. */
#pragma once
#include "daemon/client/backend.h"
#include "schema/records/part.h"

typedef struct FlScreen FlScreen;

/* For the project of BACKEND, which it borrows. */
FlScreen *fl_screen_new(FlBackend *backend, GError **error);
void fl_screen_free(FlScreen *self);
G_DEFINE_AUTOPTR_CLEANUP_FUNC(FlScreen, fl_screen_free)

/* If these fail, nothing of PART or TEXT may be shown. */
gboolean fl_screen_part(FlScreen *self, FlPart *part, GError **error);
char *fl_screen_dup_text(FlScreen *self, const char *text, GError **error);
