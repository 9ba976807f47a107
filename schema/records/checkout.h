/* Where a build's sources were checked out. No output says so, but CTest and CMake name some files
 * from the project's root, and the compiler gives the same files with their whole path. */
#pragma once
#include <glib.h>

typedef struct FlCheckout FlCheckout;

FlCheckout *fl_checkout_new(void);
void fl_checkout_free(FlCheckout *self);

/* NAME is a file's path from the project's root. NULL and a whole path tell nothing. */
void fl_checkout_add_name(FlCheckout *self, const char *name);
/* Notes the path that LINE of a compiler's output begins with, if it has one. */
void fl_checkout_read_line(FlCheckout *self, const char *line);

/* Takes the checkout off the path that each line of TEXT begins with, but for indented lines. */
void fl_checkout_strip(const FlCheckout *self, GString *text);

/* Whether PATH may hold the checkout: it is absolute, or leads out of the working folder. */
gboolean fl_path_is_whole(const char *path);
/* The first LENGTH bytes of PATH with forward slashes, with "." and ".." resolved, and with a slash
 * first. */
char *fl_path_dup_resolved(const char *path, gsize length);
