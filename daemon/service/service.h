/* The daemon: the server and the scheduler, until a signal ends them. */
#pragma once
#include "daemon/config/config.h"

typedef struct {
    /* Makes the configuration, at the start and again on SIGHUP. It must name the database. */
    FlConfig *(*configure)(gpointer data, GError **error);
    gpointer data;
    gboolean print_login; /* print a link that signs in as the administrator */
    const char *notice;   /* a line for every page; may be NULL */
} FlServiceOptions;

/* Prints where it listens, and returns after SIGTERM or SIGINT. */
gboolean fl_service_run(const FlServiceOptions *options, GError **error);
