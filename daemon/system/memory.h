/* How the C library spends memory. */
#pragma once

/* Keeps what threads reserve small, if the address space is capped. Call it before any starts. */
void fl_memory_fit_cap(void);

/* For a process that lasts: hands large blocks back to the system as soon as they are freed. */
void fl_memory_return_large_blocks(void);
