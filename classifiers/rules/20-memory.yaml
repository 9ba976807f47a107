# Sanitizers, valgrind, Windows and the allocator. A report's key is the project's own top frame, so
# that one defect is one cause whichever test runs into it.
rules:
  - id: sanitizer-setup
    title: 'A sanitizer could not start: {message}'
    category: environment
    match:
      - '(?<message>ASan runtime does not come first|LeakSanitizer has encountered a fatal error|Shadow memory range interleaves)'
      - '(?<message>ThreadSanitizer: unexpected memory mapping|ReserveShadowMemoryRange failed)'
    key: [message]
    advice: Check LD_PRELOAD, ulimit -v and vm.mmap_rnd_bits. LeakSanitizer does not run under a debugger.
    examples:
      match: ['==70==ASan runtime does not come first in initial library list; you should either link runtime']
      no_match: ['-- Performing Test HAVE_ASAN - Success']

  - id: sanitizer-leak
    title: 'Memory leak[ from {frame}]'
    rank: check
    in_passed_cases: true
    match: 'ERROR: LeakSanitizer: detected memory leaks'
    key: [frame|test]
    advice: The stack shows where the largest leak was allocated. A library's own leaks belong in an LSAN_OPTIONS suppressions file.
    examples:
      match:
        - log: |
            ==70==ERROR: LeakSanitizer: detected memory leaks

            Direct leak of 8 byte(s) in 1 object(s) allocated from:
                #0 0x7f3a40b89cf0 in malloc (/usr/lib/libasan.so.8+0xb89cf)
                #1 0x55d0c1a01139 in grid_new /src/grid.c:12
          fingerprint: 'sanitizer-leak: grid_new'
      no_match: ['LeakSanitizer is enabled']

  - id: sanitizer-memory
    title: '{tool}: {defect}[ in {frame}]'
    in_passed_cases: true
    match:
      - '(?:ERROR|WARNING): (?<tool>(?:HW)?AddressSanitizer|MemorySanitizer): (?!SEGV|FPE|BUS|ILL|ABRT|TRAP)(?:attempting )?(?<defect>[\w-]+)'
    key: [defect, frame|test]
    advice: The first stack is the bad access; those below it show where the memory was allocated and freed.
    examples:
      match:
        - log: |
            ==70==ERROR: AddressSanitizer: heap-use-after-free on address 0x602000000010 at pc 0x55d0c1a01139
            READ of size 4 at 0x602000000010 thread T0
                #0 0x55d0c1a01139 in Grid::size() const /src/grid.cpp:12
          fingerprint: 'sanitizer-memory: heap-use-after-free | Grid::size'
      no_match: ['==70==ERROR: AddressSanitizer: SEGV on unknown address 0x000000000000']

  - id: sanitizer-thread
    title: 'ThreadSanitizer: {defect}[ in {frame}]'
    in_passed_cases: true
    match: 'WARNING: ThreadSanitizer: (?<defect>[\w -]+?)(?: \(|$)'
    key: [defect, frame|test]
    advice: The stacks show the two accesses. An OpenMP runtime built without sanitizer support gives false reports.
    examples:
      match: ['WARNING: ThreadSanitizer: data race (pid=70)']
      no_match: ['ThreadSanitizer: reported 0 warnings']

  - id: sanitizer-undefined
    title: 'Undefined behaviour at {location}: {message}'
    rank: error
    in_passed_cases: true
    match: '(?<file>[^\s:]+):(?<line>\d+)(?::\d+)?: runtime error: (?<message>.+)'
    key: [location]
    advice: Set UBSAN_OPTIONS=print_stacktrace=1 to see the callers.
    examples:
      match: ["/src/sum.c:9:14: runtime error: signed integer overflow: 2147483647 + 1 cannot be represented in type 'int'"]
      no_match: ['Fortran runtime error: End of file']

  - id: valgrind-error
    title: 'valgrind: {defect}[ in {frame}]'
    in_passed_cases: true
    match:
      - '^(?<defect>Invalid (?:read|write))(?: of size \d+)$|^(?<defect>Invalid free|Mismatched free)\(\)'
      - '^(?<defect>Conditional jump or move depends on uninitialised|Use of uninitialised value|Source and destination overlap|Jump to the invalid address)'
      - '^(?<defect>Syscall param \S+ (?:points to|contains) \w+)|^(?<defect>Possible data race) during'
      - '^(?<defect>Argument ''\w+'' of function \w+ has a fishy)'
    key: [defect, frame|test]
    advice: Mend the first report first. For uninitialised values, add --track-origins=yes.
    examples:
      match:
        - log: |
            ==70== Invalid write of size 4
            ==70==    at 0x10916B: Grid::fill(int) (grid.cpp:12)
          fingerprint: 'valgrind-error: Invalid write | Grid::fill'
      no_match: ['==70== ERROR SUMMARY: 0 errors from 0 contexts (suppressed: 0 from 0)']

  - id: valgrind-leak
    same_as: sanitizer-leak
    title: 'Memory leak[ from {frame}]'
    rank: check
    match: 'blocks are definitely lost in loss record'
    key: [frame|test]
    advice: The stack shows where the memory was allocated. A library's own leaks belong in a suppressions file.
    examples:
      match:
        - log: |
            <b>MLK</b> ==70== 8 bytes in 1 blocks are definitely lost in loss record 1 of 1
            ==70==    at 0x4841F2F: operator new(unsigned long) (vg_replace_malloc.c:422)
            ==70==    by 0x1098A3: allocate (new_allocator.h:137)
            ==70==    by 0x10921D: grid_new (grid.c:12)
          fingerprint: 'sanitizer-leak: grid_new'
      no_match: ['==70==    definitely lost: 0 bytes in 0 blocks']

  # Threads that were never joined leave these too.
  - id: valgrind-possible-leak
    same_as: sanitizer-leak
    title: 'Possible memory leak[ from {frame}]'
    rank: warning
    match: 'blocks are possibly lost in loss record'
    key: [frame|test]
    advice: Only a pointer into the middle of the block was left. A library's own belong in a suppressions file.
    examples:
      match: ['==70== 40 bytes in 1 blocks are possibly lost in loss record 1 of 1']
      no_match: ['==70==      possibly lost: 0 bytes in 0 blocks']

  - id: windows-exception
    title: &windows-title 'Windows exception {ntstatus}[ in {frame|case}]'
    rank: error
    match:
      - 'SEH exception with code (?<ntstatus>0x[0-9a-fA-F]{8})\b'
      - '(?:Unhandled exception at .*?: |Windows fatal exception: code |Exception Code: )(?<ntstatus>0x[8CEce][0-9a-fA-F]{7})\b'
    key: &windows-key [ntstatus, frame|case|test]
    advice: &windows-advice Run the test in a debugger; GoogleTest needs --gtest_catch_exceptions=0 to stop there. If a DLL is at fault, check PATH.
    examples:
      match:
        - log: 'unknown file: error: SEH exception with code 0xc0000005 thrown in SetUp().'
          fingerprint: 'windows-exception: 0xC0000005 (access violation) | example'
      no_match: ['Testing SEH exceptions']

  - id: windows-exit-code
    same_as: windows-exception
    title: *windows-title
    rank: crash
    match: '(?:[Ee]xit code|exit status|exited with code):? \(?(?<ntstatus>0x[Cc]0000[0-9a-fA-F]{3}|-107374\d{4}|322122\d{4})\b'
    key: *windows-key
    advice: *windows-advice
    examples:
      match:
        - {log: 'grid.exe exited with code -1073741515', fingerprint: 'windows-exception: 0xC0000135 (DLL not found) | example'}
      no_match: ['grid.exe exited with code 1']

  - id: heap-corruption
    title: 'Memory corruption[ in {frame}]: {message}'
    rank: error
    match:
      - '(?<message>double free or corruption|corrupted (?:double-linked list|size vs\. prev_size)|(?:stack smashing|buffer overflow) detected)'
      - '\b(?<message>(?:free|malloc|realloc|munmap_chunk|malloc_consolidate|tcache_thread_shutdown)\(\): (?:invalid|double|corrupted|unaligned|memory|unsorted|smallbin|mismatching)[a-z -]*)'
      - '(?<message>pointer being freed was not allocated|incorrect checksum for freed object)'
    # Which of its checks notices the damage is a matter of chance.
    key: [frame|test]
    advice: The damage was done earlier than this. Run the test with AddressSanitizer or valgrind to find the first bad write.
    examples:
      match: ['free(): invalid next size (fast)', '*** stack smashing detected ***: terminated']
      no_match: ['checking for working malloc(): yes']

  - id: allocation-failed
    title: 'Out of memory[ for {label}]'
    category: resource
    rank: error
    match:
      - 'Kokkos failed to allocate memory for label "(?<label>[^"]*)"'
      - 'memory space failed to allocate .*?(?:\(label="(?<label>[^"]*)"\)|$)'
      - 'std::bad_alloc|^MemoryError\b|_ArrayMemoryError|Cannot allocate memory|bytes requested; not enough memory'
      - 'Allocation would exceed memory limit|insufficient virtual memory|Error allocating \d+ bytes|PETSC ERROR: Out of memory'
    unless: ['UCX +|ibv_|\bWARN|[Ww]arning', '^(?:catch|except)\b']
    key: [label|frame|test]
    advice: Look at the size that was asked for. An absurd one means a negative or uninitialised extent, not a small machine.
    examples:
      match:
        - 'Kokkos ERROR: Cuda memory space failed to allocate 12.5 GiB (label="halo").'
        - "terminate called after throwing an instance of 'std::bad_alloc'"
      no_match: ['Allocated 12 GiB']
