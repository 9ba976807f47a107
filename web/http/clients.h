/* The open connections. When there are too many the slowest goes, so that clients that send
 * little or nothing cannot keep others out. Any thread may call these. */
#pragma once
#include <glib.h>

typedef struct FlClients FlClients;
typedef struct FlClient FlClient;

FlClients *fl_clients_new(guint limit);
void fl_clients_free(FlClients *self);

/* SOCKET must stay open until the client is removed. In a burst this pauses its caller. */
FlClient *fl_clients_add(FlClients *self, int socket);
void fl_clients_remove(FlClients *self, FlClient *client);

void fl_clients_count_bytes(FlClients *self, FlClient *client, gsize bytes);

typedef enum {
    FL_CLIENT_SENDING, /* or idle */
    FL_CLIENT_WAITING, /* for us, so it is not dropped */
    FL_CLIENT_RECEIVING,
} FlClientState;

void fl_clients_set_state(FlClients *self, FlClient *client, FlClientState state);

/* Waits, for at most SECONDS, until every whole request has had its reply. */
void fl_clients_drain(FlClients *self, guint seconds);
