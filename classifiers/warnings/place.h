/* Which file a warning is about, whatever the checkout. */
#pragma once
#include <glib.h>

/* The part of PATH that lies within the project. Most steps tell where that begins, and then PATH
 * has no other (schema/records/checkout.h). For the rest it is told by how projects are laid out.
 */
char *fl_place_dup_path(const char *path);

/* The end of such a PATH that identifies the file. It is without the first folders if a guess from
 * the layout would leave those out, so that both ways give one name. */
const char *fl_place_get_name(const char *path);
