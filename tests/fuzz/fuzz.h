/* A fuzz target is one file here, NAME.c, with its inputs in corpus/NAME/. The tests replay those
 * inputs; tests/fuzz/run looks for new ones with libFuzzer. */
#pragma once
#include <stddef.h>
#include <stdint.h>

/* Gives SIZE bytes to a parser and returns 0. DATA has no terminating NUL. A crash, a leak, a
 * failed assertion or a GLib critical is a finding; an error that the parser reports is not. */
int LLVMFuzzerTestOneInput(const uint8_t *data, size_t size);
