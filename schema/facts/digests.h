/* Lists of cases, and digests of passing logs. Each is stored once, however many logs give it. */
#pragma once
#include "schema/db/store.h"
#include "schema/records/digest.h"

/* The list's id, new or old; 0 for NULL. */
guint32 fl_store_add_cases(FlStore *store, const char *cases);
/* NULL for 0. */
char *fl_store_dup_cases(FlStore *store, guint32 id);

/* The digest's id, new or old. One whose lines were pruned has them again. */
guint32 fl_store_add_digest(FlStore *store, const FlDigest *digest);
guint32 fl_store_get_digest_cases(FlStore *store, guint32 digest);
/* NULL if they are not known. */
GBytes *fl_store_dup_digest_lines(FlStore *store, guint32 digest);

/* Of gint64, in order: the first LIMIT above the id AFTER. */
GArray *fl_store_list_digests_with_lines(FlStore *store, gint64 after, guint limit);
void fl_store_drop_digest_lines(FlStore *store, guint32 digest);

/* What the digest's lines said of reports when they were last looked at; 0 if they never were. */
gint64 fl_store_get_digest_marks(FlStore *store, guint32 digest);
void fl_store_set_digest_marks(FlStore *store, guint32 digest, gint64 marks);
