/* Who is at the other end of a connection. */
#pragma once
#include <gio/gio.h>

/* The address of the other end of SOCKET, or NULL. One of IPv4 is never mapped into IPv6. */
GInetAddress *fl_peer_dup_address(int socket);

/* Whether the other end of SOCKET is a loopback socket of USER. FALSE whenever the kernel does
 * not say so. */
gboolean fl_peer_is_user(int socket, uid_t user);
