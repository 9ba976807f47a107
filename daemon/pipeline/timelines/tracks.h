/* Brings a configuration's tracks up to date from the first build that changed. For tonight's build
 * that is one step; a build that arrives late redoes those after it. */
#pragma once
#include "daemon/pipeline/edition.h"

/* CHANGED maps each build that did to its start if it is news, and otherwise to 0. */
gboolean fl_tracks_update(FlEdition *edition, gint64 configuration, GHashTable *changed,
                          GError **error);
