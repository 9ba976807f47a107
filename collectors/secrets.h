/* What secrets look like. */
#pragma once

/* PCRE2, as fl_redactor_new() takes them. Ends with NULL. */
extern const char *const fl_secret_patterns[];
