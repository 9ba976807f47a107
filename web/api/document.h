/* The OpenAPI document. It decides which routes exist, who may call them and with what. */
#pragma once
#include "schema/records/json.h"

/* Shared by all threads: never change it. */
json_t *fl_document_get(void);

/* The values in GIVEN, an object of strings or of typed values, as OPERATION's query parameters:
 * typed, with defaults, and without empty ones. Fails naming the first that is wrong. */
json_t *fl_document_read_params(const json_t *operation, json_t *given, GError **error);

/* The schema of OPERATION's body, or NULL unless it takes JSON. */
json_t *fl_document_get_body_schema(const json_t *operation);
/* Fails naming the first field that is wrong. */
gboolean fl_document_check_body(const json_t *schema, json_t *body, GError **error);
