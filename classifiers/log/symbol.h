/* One name for a function, however a tool prints it. */
#pragma once
#include <glib.h>

/* The qualified name in SYMBOL, which may be mangled by a C++ or Fortran compiler: with no return
 * type, template arguments, parameters or clone suffix. NULL if it names nothing, as "??" does. */
char *fl_symbol_dup_name(const char *symbol);
