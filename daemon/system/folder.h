#pragma once

/* Removes PATH, if it exists, with all that is in it. Follows no link. A failure is logged. */
void fl_remove_folder(const char *path);
