/* Hands a mail to a server, and learns what became of it for each recipient. */
#pragma once
#include "collectors/transfer.h"
#include "daemon/notify/notifier.h"

/* HEADERS are the mail's own, and TEXT is its body, in UTF-8 with CRLF. */
void fl_smtp_send(const FlNotifier *notifier, FlCurlList *headers, const char *text,
                  FlDelivery *delivery);
