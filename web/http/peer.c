#include "web/http/peer.h"

#include <errno.h>
#include <linux/inet_diag.h>
#include <linux/netlink.h>
#include <linux/sock_diag.h>
#include <netinet/in.h>
#include <unistd.h>

/* GLib turns an IPv4 address that was mapped into IPv6 back, and the kernel files it so too. */
static GInetSocketAddress *
dup_end(int socket, gboolean other)
{
    struct sockaddr_storage native;
    socklen_t size = sizeof native;

    if ((other ? getpeername(socket, (struct sockaddr *)&native, &size)
               : getsockname(socket, (struct sockaddr *)&native, &size)) != 0)
        return NULL;
    return (GInetSocketAddress *)g_socket_address_new_from_native(&native, size);
}

GInetAddress *
fl_peer_dup_address(int socket)
{
    g_autoptr(GInetSocketAddress) end = dup_end(socket, TRUE);

    return end != NULL ? g_object_ref(g_inet_socket_address_get_address(end)) : NULL;
}

static void
write_end(GInetSocketAddress *end, void *address, __be16 *port)
{
    GInetAddress *host = g_inet_socket_address_get_address(end);

    memcpy(address, g_inet_address_to_bytes(host), g_inet_address_get_native_size(host));
    *port = g_htons(g_inet_socket_address_get_port(end));
}

/* See sock_diag(7). The kernel has answered by the time that send() returns. */
static gboolean
ask_kernel(const struct inet_diag_req_v2 *wanted, struct inet_diag_msg *found)
{
    struct {
        struct nlmsghdr header;
        struct inet_diag_req_v2 body;
    } question = {{sizeof question, SOCK_DIAG_BY_FAMILY, NLM_F_REQUEST}, *wanted};
    struct {
        struct nlmsghdr header;
        struct inet_diag_msg body;
    } answer = {0};
    struct sockaddr_nl sender = {0};
    int link = socket(AF_NETLINK, SOCK_DGRAM | SOCK_CLOEXEC, NETLINK_SOCK_DIAG);

    if (link < 0) {
        g_warning_once("every client needs a token, as the kernel cannot be asked whose a "
                       "connection is: AF_NETLINK: %s",
                       g_strerror(errno));
        return FALSE;
    }

    gboolean answered =
        send(link, &question, sizeof question, 0) == sizeof question &&
        recvfrom(link, &answer, sizeof answer, MSG_DONTWAIT, (struct sockaddr *)&sender,
                 &(socklen_t){sizeof sender}) == sizeof answer;

    close(link);
    *found = answer.body;
    return answered && sender.nl_pid == 0 && answer.header.nlmsg_type == SOCK_DIAG_BY_FAMILY;
}

gboolean
fl_peer_is_user(int socket, uid_t user)
{
    g_autoptr(GInetSocketAddress) ours = dup_end(socket, FALSE);
    g_autoptr(GInetSocketAddress) theirs = dup_end(socket, TRUE);

    if (ours == NULL || theirs == NULL ||
        !g_inet_address_get_is_loopback(g_inet_socket_address_get_address(theirs)))
        return FALSE;

    struct inet_diag_req_v2 wanted = {
        .sdiag_family = g_socket_address_get_family(G_SOCKET_ADDRESS(theirs)),
        .sdiag_protocol = IPPROTO_TCP,
        .id.idiag_cookie = {INET_DIAG_NOCOOKIE, INET_DIAG_NOCOOKIE},
    };
    struct inet_diag_msg found;

    write_end(theirs, wanted.id.idiag_src, &wanted.id.idiag_sport);
    write_end(ours, wanted.id.idiag_dst, &wanted.id.idiag_dport);
    /* If the connection is gone, the kernel offers a listener on the same port, which has no other
     * end. A socket that was closed has no inode, and may read as root's. */
    return ask_kernel(&wanted, &found) && found.id.idiag_dport == wanted.id.idiag_dport &&
           found.idiag_inode != 0 && found.idiag_uid == user;
}
