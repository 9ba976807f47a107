# Compilers, linkers and build tools. Compilers word one error differently, so a key holds only
# what they agree on: the file, and the name or the line.
rules:
  - id: internal-compiler-error
    title: 'The compiler crashed[ on {file}]'
    category: environment
    rank: error
    match:
      - '^(?:(?<file>[^\s:]+):\d+(?::\d+)?: )?.*internal compiler error(?!: Killed)'
      - '(?:frontend|clang) command failed (?:due to signal|with exit code 1[3-9]\d)|PLEASE submit a bug report to'
      - '(?:(?<file>[^\s(]+)\(\d+\): )?(?:catastrophic error: \*\*Internal compiler error|internal error: assertion failed)'
      - '(?:^\W*|\d[-:] ?|(?i:error|fatal)\W+)Internal [Cc]ompiler [Ee]rror|(?:nvcc|ptxas) error +: .* died due to signal (?!9)'
    after: ['^\d+\.\s+(?<file>[^\s:]+):\d+:\d+: ']
    key: [frame|file]
    advice: Try another version of the compiler or a lower optimisation level for this file, and report it to the vendor.
    examples:
      match:
        - 'src/fft.cpp:88:1: internal compiler error: in tsubst_copy, at cp/pt.cc:17004'
        - 'NVFORTRAN-F-0000-Internal compiler error. bad dtype'
        - 'fft.cpp(88): fatal error C1001: Internal compiler error.'
      no_match: ['c++: internal compiler error: Killed (program cc1plus)', 'See also: Internal compiler errors']

  - id: compiler-out-of-memory
    title: The compiler or the linker ran out of memory
    category: resource
    rank: error
    match:
      - 'Killed signal terminated program|internal compiler error: Killed|virtual memory exhausted'
      - 'ld terminated with signal 9|cc1\w*: out of memory|unable to execute command: Killed|LLVM ERROR: out of memory'
      - 'died due to signal 9|compiler is out of heap space'
    key: []
    advice: Build with fewer parallel jobs, or split the file.
    examples:
      match: ['g++: fatal error: Killed signal terminated program cc1plus']
      no_match: ['Killed 3 stale jobs']

  - id: licence-unavailable
    title: No licence was available
    category: environment
    match:
      - 'could not checkout FLEXlm license|A license for \S+ (?:is not available|could not be)'
      - '[Cc]annot connect to license server|Licensed number of users already reached|[Ll]icense checkout failed'
    key: []
    advice: Check that the licence server answers from this node, and that the licence has not expired.
    examples:
      match: ['ifort: error #10052: could not checkout FLEXlm license']
      no_match: ['-- Installing: share/doc/LICENSE']

  - id: missing-header
    title: 'The header or module {header} was not found'
    rank: error
    match:
      - 'fatal error: (?<header>\S+): No such file or directory'
      - 'fatal error: ''(?<header>[^'']+)'' file not found'
      - '[Cc]annot open (?:source|include|module) file:? ["''](?<header>[^"'']+)'
      - '[Cc]an''t open module file ''(?<header>[^'']+)'
      - '\): (?:fatal )?error G[0-9A-F]{8}: (?:(?<header>\S+): No such file or directory|''(?<header>[^'']+)'' file not found)'
      # MSVC speaks the user's language, and only its numbers stay.
      - 'fatal error C1083: [^:]+: ["'']?(?<header>[^\s"'']+?)["'']?: No such file or directory'
    unless: [&probe '^(?:\S*/)?(?:conftest|_configtest)\.\w+:|^\S*/(?:CMakeTmp|CMakeScratch|meson-private)/\S+:']
    key: [header]
    advice: Check that the file was committed or generated, and that the target has the include folder or dependency.
    examples:
      match:
        - {log: 'a.c:1:10: fatal error: mesh.h: No such file or directory', fingerprint: 'missing-header: mesh.h'}
        - {log: "b.c:4:10: fatal error: 'mesh.h' file not found", fingerprint: 'missing-header: mesh.h'}
        - {log: 'a.cu(1): catastrophic error: cannot open source file "mesh.h"', fingerprint: 'missing-header: mesh.h'}
        - {log: 'a.c(1): fatal error C1083: Datei kann nicht geöffnet werden: "mesh.h": No such file or directory', fingerprint: 'missing-header: mesh.h'}
        - {log: 'a.c(1,10): error G0C1D2E3F: mesh.h: No such file or directory', fingerprint: 'missing-header: mesh.h'}
      no_match: ['-- Looking for mesh.h - not found']

  - id: unknown-name
    title: '{name} is not declared in {file}'
    rank: error
    match:
      # gcc. Visual Studio puts the place in brackets, and makes up a code.
      - '(?<file>[^\s:\]]+)(?::\d+(?::\d+)?|\([\d,]+\)): error(?: G[0-9A-F]{8})?: (?:.* has no member named ''|implicit declaration of function ''|unknown type name '')(?<name>\w+)'''
      - '(?<file>[^\s:\]]+)(?::\d+(?::\d+)?|\([\d,]+\)): error(?: G[0-9A-F]{8})?: ''(?:\w+::)*(?<name>\w+)'' (?:was not declared|undeclared|has not been declared|is not a member of|(?:in namespace \S+ )?does not name a)'
      # clang
      - '(?<file>[^\s:\]]+)(?::\d+(?::\d+)?|\([\d,]+\)): error(?: G[0-9A-F]{8})?: (?:use of undeclared identifier|call to undeclared (?:library )?function|no (?:member|type|template) named) ''(?<name>\w+)'''
      # nvcc, Intel and NVHPC
      - '(?<file>[^\s:("]+)(?:\(\d+\)|", line \d+): error(?: #\d+)?: (?:identifier "(?<name>\w+)" is undefined|.* has no (?:member|field) "(?<name>\w+)")'
      # MSVC
      - '(?<file>[^\s:(]+)\([\d,]+\) ?: error C(?:2065|2039|3861): ''(?<name>\w+)'''
    unless: [*probe]
    key: [file, name]
    advice: An include is missing, or the name was changed or removed. Some standard libraries include more than others.
    examples:
      match:
        - {log: "/a/io.cpp:8:15: error: ‘setw’ is not a member of ‘std’", fingerprint: 'unknown-name: io.cpp | setw'}
        - {log: "io.cpp:8:15: error: no member named 'setw' in namespace 'std'", fingerprint: 'unknown-name: io.cpp | setw'}
        - {log: '/.../io.cpp(8): error: namespace "std" has no member "setw"', fingerprint: 'unknown-name: io.cpp | setw'}
        - {log: "io.cpp(8,15): error G1B2C3D4E: 'setw' is not a member of 'std'", fingerprint: 'unknown-name: io.cpp | setw'}
        - {log: "io.cpp(8,15): error GA0B1C2D3: use of undeclared identifier 'setw'", fingerprint: 'unknown-name: io.cpp | setw'}
      no_match: ["io.cpp:8:15: warning: implicit declaration of function 'setw'"]

  - id: unformatted-code
    title: '{file} is not formatted'
    rank: error
    match:
      - '(?<file>[^\s:\]]+):\d+:\d+: error: code should be clang-formatted'
      - '^Code style divergence in file ''(?<file>[^'']+)'
    key: [file]
    advice: Run the formatter on the file, in the version that the job uses.
    examples:
      match:
        - {log: 'io.c:2:4: error: code should be clang-formatted [-Wclang-format-violations]', fingerprint: 'unformatted-code: io.c'}
        - {log: "Code style divergence in file 'src/io.c':", fingerprint: 'unformatted-code: io.c'}
      no_match: ['io.c:2:4: warning: code should be clang-formatted [-Wclang-format-violations]']

  - id: compile-error
    title: 'Compile error at {location}: {message}'
    rank: error
    match:
      - '(?<file>[^\s:\]]+):(?<line>\d+)(?::\d+)?: (?:fatal )?error: (?<message>.+)'
      - '(?<file>[^\s:(]+)\((?<line>\d+)(?:,\d+)?\) ?:  ?(?:fatal |catastrophic )?error(?: #?C?\d+(?:-D)?| G[0-9A-F]{8})?: (?<message>.+?)(?: \[\S+proj\])?$'
      - '"(?<file>[^"]+)", line (?<line>\d+): (?:catastrophic )?error(?: #\d+)?: (?<message>.+)'
      - '(?:NVFORTRAN|PGF90|PGC|NVC\+\+)-[SF]-\d+-(?<message>.+) \((?<file>[^\s:]+): (?<line>\d+)\)'
      - '^ftn-\d+ \w+: ERROR (?<message>.*), File = (?<file>[^\s,]+), Line = (?<line>\d+)'
      - '^"(?<file>[^"]+)", line (?<line>\d+)\.\d+: \d+-\d+ \([SU]\) (?<message>.+)'
      # gcc in German, French, Italian and Portuguese
      - '(?<file>[^\s:\]]+):(?<line>\d+):\d+(?:: Fehler: |: schwerwiegender Fehler: |: erreur(?: fatale)?\W+|: errore: |: erro: )(?<message>.+)'
      - '(?<file>[^\s:\]]+):(?<line>\d+):\d+: (?<message>sorry, unimplemented: .+)'
      # The assembler and SWIG, D, Bison, the resource compiler and xcpretty
      - '(?<file>[^\s:]+\.(?:[sS]|asm|i)):(?<line>\d+): Error: (?<message>.+)'
      - '(?<file>[^\s:(]+\.d)\((?<line>\d+)(?:,\d+)?\): Error: (?<message>.+)'
      - '(?<file>[^\s:]+\.yy?):(?<line>\d+)\.[\d.-]+: error: (?<message>.+)'
      - '(?<file>[^\s:(]+)\((?<line>\d+)\) ?: (?:fatal )?error (?:RC|A|MIDL)\d+ ?: (?<message>.+)'
      - '^❌  (?<file>[^\s:]+):(?<line>\d+):\d+: (?<message>.+)'
    # Boost.Test, cmocka, CppUTest, and GoogleTest on Windows print failed checks in the same form.
    unless: ['error: (?:in "|Value of: |Expected|The difference between |Failed$|Death test: |Actual function call |Mock function |Failure!|Failure in )', ': error: [\w-]+: (?:expected string not found|excluded string found|is not on the line after)', *probe]
    key: [location]
    advice: Later errors in the same file often follow from this first one.
    examples:
      match:
        - {log: "/a/io.c:8:15: error: too few arguments to function 'put'", fingerprint: 'compile-error: io.c:8'}
        - {log: 'io.c:8:19: error: too few arguments to function call, expected 2, have 1', fingerprint: 'compile-error: io.c:8'}
        - {log: '/b/io.c(8): error: too few arguments in function call', fingerprint: 'compile-error: io.c:8'}
        - {log: "io.c(8,15): error G5E6F7A8B: too few arguments to function 'put'", fingerprint: 'compile-error: io.c:8'}
        - {log: 'io.c:8:15: Fehler: Zu wenige Argumente für Funktion »put«', fingerprint: 'compile-error: io.c:8'}
        - {log: 'io.cpp:8:15: sorry, unimplemented: non-trivial designated initializers not supported', fingerprint: 'compile-error: io.cpp:8'}
      no_match: ["io.c:8:15: warning: unused variable 'error'", "io.c(8,15): warning G5E6F7A8B: unused variable 'n'"]

  # Before version 4.3, gcc said so once and went on calling them warnings.
  - id: fatal-warning
    same_as: compile-error
    title: 'Compile error at {location}: {message}'
    rank: error
    match: '^cc1\w*: warnings being treated as errors'
    after: ['\A(?:.*\n(?!.*: error: ))*?(?<file>[^\s:]+):(?<line>\d+)(?::\d+)?: warning: (?<message>.+)']
    require: [file]
    evidence: message
    key: [location]
    advice: The build uses -Werror, so this warning stops it.
    examples:
      match: [{log: "cc1: warnings being treated as errors\nio.c:8: warning: unused variable 'n'", fingerprint: 'compile-error: io.c:8'}]
      no_match: ["cc1: warnings being treated as errors\nio.c:8: error: unused variable 'n'"]

  - id: fortran-compile-error
    title: 'Compile error at {location}: {message}'
    rank: error
    match: '^(?:Fatal )?Error: (?<message>.+)'
    before: ['^(?<file>[^\s:]+\.(?i:f|for|f\d\d)):(?<line>\d+)[:.][\d-]+:$']
    within: 7
    require: [file]
    key: [location]
    advice: Later errors in the same file often follow from this first one.
    examples:
      match:
        - |
          flux.f90:12:8:

             12 |   depth = 1
                |        1
          Error: Symbol 'depth' at (1) has no IMPLICIT type
      no_match: ['Error: the mesh is empty']

  - id: undefined-symbol
    title: 'Undefined symbol {function}'
    rank: error
    match:
      - 'undefined reference to (?:symbol )?[`''](?:(?:vtable|typeinfo) for )?(?<function>[^'']+)'
      - '(?:error|error: \S+|ImportError: \S+): undefined (?:hidden )?symbol: (?:(?:vtable|typeinfo) for )?(?<function>[^,]+)'
      - '^"_?(?<function>.+)", referenced from:'
      - 'unresolved external symbol "?(?<function>[^"]+?)(?:"| referenced|$)'
      # GNU ld in French, German and Chinese
      - '(?:finie vers |icht definierter Verweis auf |\(\.text[^)]*\)：对)\W+(?<function>\w[\w:~]*)'
      # In Spanish and Russian
      - 'referencia a `(?<function>[^'']+)'' sin definir|\(\.text[^)]*\): \S+ ссылка на «(?<function>[^»]+)'
      - 'Undefined reference to ''(?<function>[^'']+)'
      - 'error LNK20(?:01|19): (?:(?!unresolved external)[^"])+"(?<function>[^"]+)" \(\?(?!invoke_main)'
    key: [function]
    advice: A source file or a library is missing from the target, comes in the wrong order, or was built with other settings.
    examples:
      match:
        - {log: "main.cpp:(.text+0x9): undefined reference to `Mesh::refine(int)'", fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: 'ld.lld: error: undefined symbol: Mesh::refine(int)', fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: './a: symbol lookup error: ./a: undefined symbol: _ZN4Mesh6refineEi', fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: 'a.obj : error LNK2001: Nicht aufgelöstes externes Symbol "void refine(int)" (?refine@@YAXH@Z)', fingerprint: 'undefined-symbol: refine'}
        - {log: 'a.cpp:(.text+0x9) : référence indéfinie vers « Mesh::refine(int) »', fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: 'a.cpp:(.text+0x9)：对‘Mesh::refine(int)’未定义的引用', fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: "a.cpp:(.text+0x9): referencia a `Mesh::refine(int)' sin definir", fingerprint: 'undefined-symbol: Mesh::refine'}
        - {log: 'a.cpp:(.text+0x9): неопределённая ссылка на «Mesh::refine(int)»', fingerprint: 'undefined-symbol: Mesh::refine'}
      no_match: ['LaTeX Warning: There were undefined references.']

  - id: duplicate-symbol
    title: '{function} is defined twice'
    rank: error
    match:
      - 'multiple definition of [`''](?<function>[^'']+)'
      - '(?:error: |^)duplicate symbol:? ''?(?<function>[^'']+)'
      - 'error LNK2005: "?(?<function>[^"]+?)(?:" .*)? already defined in '
    key: [function]
    advice: A definition in a header needs inline or extern, or one source file is linked twice.
    examples:
      match:
        - "ld: b.o:(.bss+0x0): multiple definition of `counter'; a.o:(.bss+0x0): first defined here"
        - {log: 'b.obj : error LNK2005: counter already defined in a.obj', fingerprint: 'duplicate-symbol: counter'}
      no_match: ['checking for multiple definitions... no']

  - id: build-follow-on
    title: A build step failed, and the log does not show why
    rank: symptom
    kind: follow-on
    match:
      - 'make(?:\.exe)?(?:\[\d+\])?: \*\*\* (?:\[(?:\S+:\d+: )?(?<target>[^\]]+)\]|No rule to make target [`''](?<needed>\S+\.(?:a|so[.\d]*|o|dylib)|\S+/build)'')'
      - '^FAILED: (?:\[code=\d+\] )?(?<target>\S*[/.]\S*)'
      - '(?:\.o|\.obj|\.a)''?: No such file or directory|no such file or directory: ''\S+\.(?:o|a)'''
      - 'ninja: build (?:stopped|failed)|not remade because of errors|ld returned \d+ exit status|linker command failed with'
    unless: ['^rm: ']
    key: [target|needed]
    weak: build
    advice: An earlier step failed, or its message is not one that CTest recognises. Read the full build log.
    examples:
      match:
        - {log: 'make[2]: *** [CMakeFiles/io.dir/build.make:76: CMakeFiles/io.dir/csv.cpp.o] Error 1', status: build-error}
        - {log: '/usr/bin/ar: CMakeFiles/io.dir/csv.cpp.o: No such file or directory', status: build-error}
        - {log: "make: *** No rule to make target 'io/csv.o', needed by 'tide'.  Stop.", fingerprint: 'build-follow-on: csv.o'}
      no_match: ["make: *** No rule to make target 'csv.cpp', needed by 'csv.o'.  Stop."]

  - id: missing-link-library
    title: 'The linker did not find the library {library}'
    rank: error
    match:
      - '(?:cannot find|library not found for|unable to find library) -l(?<library>[\w.+-]+)'
      # GNU ld in French, Spanish, Russian and Chinese
      - 'ld ?: (?:ne peut (?:pas )?trouver|no se puede encontrar|невозможно найти|找不到) -l(?<library>[\w.+-]+)'
      - '\bld: library ''(?<library>[^'']+)'' not found|cannot open (?:input )?file ''(?:[^'']*[\\/])?(?<library>[^'']+)\.lib'''
      - 'error LNK1(?:104|181): [^"'']+["''](?:[^"'']*[\\/])?(?<library>[^"'']+)\.lib["'']'
    key: [library]
    advice: Install the library, or name its folder or its CMake target among the link flags.
    examples:
      match:
        - {log: '/usr/bin/ld: cannot find -lmetis: No such file or directory', fingerprint: 'missing-link-library: metis'}
        - {log: '/usr/bin/ld : ne peut trouver -lmetis', fingerprint: 'missing-link-library: metis'}
        - {log: 'ld.lld: error: unable to find library -lmetis', fingerprint: 'missing-link-library: metis'}
        - {log: "ld: library 'metis' not found", fingerprint: 'missing-link-library: metis'}
        - {log: "LINK : fatal error LNK1181: cannot open input file 'metis.lib'", fingerprint: 'missing-link-library: metis'}
        - {log: 'LINK : fatal error LNK1104: Datei "..\metis.lib" kann nicht geöffnet werden.', fingerprint: 'missing-link-library: metis'}
      no_match: ['/usr/bin/ld: skipping incompatible libmetis.a when searching for -lmetis']

  - id: link-error
    title: 'Link error: {message}'
    rank: error
    match:
      - '\b(?:ld|ld\.\w+|nvlink|lld-link)(?:\.exe)?: (?:error: |fatal: )?(?<message>(?:cannot find|cannot open|framework (?:\S+ )?not found|final link failed|(?:unrecogni[sz]ed|unknown) (?:option|emulation)|.*(?:can not be used when making|file format not recognized|error adding symbols|will not fit in region|overflowed by \d)).*)'
      - '(?<message>relocation truncated to fit: \w+|relocation R_\w+ out of range)'
      - '^ERROR: modpost: (?<message>.+)'
      - '(?:error LNK\d+|nvlink (?:error|fatal) +|(?:ld\.lld|ld\.gold|wasm-ld|lld-link): error): (?<message>.+)'
    unless: ['cannot find \S+\.(?:o|obj|a): No such']
    key: [message]
    advice: Check the target's libraries and link flags.
    examples:
      match:
        - 'ld: framework not found AGL'
        - "arm-none-eabi-ld: region `FLASH' overflowed by 212 bytes"
      no_match: ['/usr/bin/ld: warning: libgfortran.so.4, needed by liblapack.so, may conflict with libgfortran.so.5']

  # The linker does not mark its errors, but it stops after one.
  - id: linker-last-words
    same_as: link-error
    title: 'Link error: {message}'
    rank: error
    match: '^collect2(?:\.exe)?: (?:error: )?ld returned 1 exit status'
    before: ['^(?:\S*[/-])?ld(?:\.\w+)?: ?(?!.*(?:[Ww]arning|NOTE|No such file))(?<message>.+)']
    within: 1
    require: [message]
    evidence: message
    key: [message]
    advice: Run the link command by hand, and check its flags and its script against the linker's words.
    examples:
      match: [{log: "/usr/bin/ld: read-only segment has dynamic relocations\ncollect2: error: ld returned 1 exit status", fingerprint: 'link-error: read-only segment has dynamic relocations'}]
      no_match: ["/usr/bin/ld: warning: creating DT_TEXTREL in a PIE\ncollect2: error: ld returned 1 exit status"]

  - id: missing-source
    title: 'The build needs {file}, which is not there'
    rank: error
    match:
      - 'No rule to make target [`''](?!\S+\.(?:a|so[.\d]*|o|dylib)''|\S+/build''|\w*clean'')(?<file>[^'']+)'''
      - 'ninja: error: ''(?<file>[^'']+)'', needed by'
      - '^scons: \*\*\* .*Source `(?<file>[^'']+)'' not found'
      - 'U1073: don''t know how to make ''(?<file>[^'']+)'
    key: [file]
    advice: The file was moved or never committed, or the build folder is stale.
    examples:
      match: ["make[2]: *** No rule to make target '../src/csv.cpp', needed by 'csv.o'.  Stop."]
      no_match: ["make[2]: *** No rule to make target 'libio.a', needed by 'io_tests'.  Stop."]

  - id: cmake-missing-source
    same_as: missing-source
    title: 'The build needs {file}, which is not there'
    rank: error
    match: '^CMake Error\b'
    after: ['\A.*\nCannot find source file:\n(?<file>.+)']
    within: 2
    require: [file]
    evidence: file
    key: [file]
    advice: The file was moved or never committed.
    examples:
      match:
        - log: "CMake Error at CMakeLists.txt:4 (add_library):\n  Cannot find source file:\n\n    src/csv.cpp\n\n  Tried extensions .c .C"
          fingerprint: 'missing-source: csv.cpp'
      no_match: ["CMake Error at CMakeLists.txt:4 (add_library):\n  No SOURCES given to target: io"]

  - id: package-not-found
    title: 'CMake did not find {package}'
    category: environment
    rank: error
    match: '^CMake Error\b'
    after:
      - '\A.*\n(?:Could NOT find (?<package>[\w+-]+)|By not providing "Find(?<package>[\w+-]+)\.cmake"|Could not find a (?:package )?configuration file (?:provided by|for package)\s"(?<package>[\w+-]+))'
    require: [package]
    evidence: package
    key: [package]
    advice: Install the package or load its module, or point CMAKE_PREFIX_PATH at it.
    examples:
      match:
        - |
          CMake Error at /usr/share/cmake/Modules/FindPackageHandleStandardArgs.cmake:230 (message):
            Could NOT find HDF5 (missing: HDF5_LIBRARIES)
      no_match: ['-- Could NOT find Doxygen (missing: DOXYGEN_EXECUTABLE)']

  - id: test-discovery-failed
    title: 'The test program[ {target}] failed when asked to list its cases'
    rank: error
    may_follow: true
    match: '^CMake Error at \S*(?:GoogleTest|Catch|doctest)AddTests\.cmake'
    after: ['^(?:Path: )?''(?<target>/[^'']+)']
    within: 4
    key: [target|test]
    advice: CMake runs the program to find its cases, perhaps on a node with no GPU or MPI. Run it there by hand, or use DISCOVERY_MODE PRE_TEST.
    examples:
      match:
        - log: "CMake Error at /m/GoogleTestAddTests.cmake:112 (message):\n  Error running test executable.\n\n    Path: '/b/io_tests'\nCall Stack"
          fingerprint: 'test-discovery-failed: io_tests'
      no_match: ["ERROR: no device\nCMake Error at /m/GoogleTestAddTests.cmake:112 (message):\n  Error running test executable."]

  - id: cmake-error
    title: 'CMake error: {message}[ {subject}]'
    rank: error
    match:
      - '^CMake Error(?: \(dev\))?(?:: (?<message>.+)| (?:at|in) (?<file>[^\s:]+)(?::(?<line>\d+))?|:$)'
      # As MSBuild rewrites it.
      - '^(?<configuring>CUSTOMBUILD|EXEC) : CMake error : (?<message>.+)'
    # TriBITS ends every failed advanced test with this.
    unless: ['^CMake Error at \S*DriveAdvancedTest\.cmake']
    after:
      # Of a command that failed, its own output says more.
      # PowerShell puts its own record of the error in between.
      - '\A.*\n(?:At .* char:\d+\n(?:.*\n)+?\+ FullyQualifiedErrorId .*\n)?+(?!execute_process\()(?<message>.+)'
      # A script that runs a test under cmake -P only passes on that the test failed.
      - '\A(?<configuring>CMake Error(?! at \S+\.cmake:\d+ \(message\)))|^(?<configuring>\S*(?:CMakeLists\.txt|cmake_install\.cmake):\d+ \(|Each download failed|-- Configuring incomplete)'
      # CMake wraps its messages, and a long path gets a line of its own.
      - '\A.*\n.*[^.:\n]\n["''](?<subject>(?:[A-Z]:)?/[^"''\n]+)'
    within: 40
    require: [configuring, message]
    evidence: message
    key: [message, subject]
    advice: Run CMake again in an empty build folder to see whether a stale cache is to blame.
    examples:
      match:
        - |
          CMake Error at src/CMakeLists.txt:4 (add_library):
            Cannot find source file:
        - "CMake Error at mpi.cmake:4 (message):\n  MPI is too old\nCall Stack (most recent call first):\n  CMakeLists.txt:9 (include)"
        - log: "CMake Error at put.cmake:4 (message):\n  put() cannot find\n  '/src/tide/run.py'\nCall Stack (most recent call first):\n  cmake_install.cmake:46 (include)"
          fingerprint: 'cmake-error: put() cannot find | run.py'
        - log: "cmake.exe : CMake Error at CMakeLists.txt:4 (message):\nAt line:1 char:1\n+ cmake ..\n+ ~~~~~~~~\n    + FullyQualifiedErrorId : NativeCommandError\n\n  MPI is too old"
          fingerprint: 'cmake-error: MPI is too old'
        - {log: 'CMake Error: The generator is not known', fingerprint: 'cmake-error: The generator is not known'}
        - {log: 'CUSTOMBUILD : CMake error : The generator is not known [D:\b\io.vcxproj]', fingerprint: 'cmake-error: The generator is not known'}
      no_match:
        - 'CMake Warning at CMakeLists.txt:4 (message):'
        - "CMake Error at CMakeLists.txt:4 (message):\n  execute_process(python3 gen.py) returned error code 1"
        - "CMake Error at run.cmake:4 (message):\n  The test failed"
        - "CMake Error at run.cmake:4 (message):\n  The test failed\nCall Stack (most recent call first):\n  run.cmake:9 (check)"

  - id: patch-failed
    title: 'A patch does not apply[ to {file}]'
    rank: error
    match: '^Hunk #\d+ FAILED at|^error: patch failed: (?<file>[^:]+)|^can''t find file to patch'
    before: ['^patching file (?<file>.+)']
    key: [file]
    advice: The source has moved on. Refresh the patch, or drop it if the change is already there.
    examples:
      match: ["patching file grid.c\nHunk #2 FAILED at 41."]
      no_match: ['Hunk #2 succeeded at 41 (offset 2 lines).']

  - id: build-tool-error
    title: 'Build error: {message}'
    rank: error
    match:
      - '^(?:\S*/|checking .*\.\.\. )?(?:configure|autoreconf|automake|aclocal|libtool|ninja|xcodebuild|meson\.build:\d+:\d+): +(?:error|ERROR): (?!in [`''])(?<message>.+)'
      - '^(?:\S*[/-])?(?:cc|c\+\+|gcc|g\+\+|clang|clang\+\+|gfortran|cc1\w*|f951|ic[px]+c?|ifx|ifort|hipcc)(?:-[\d.]+)?: (?:fatal |Fatal )?[Ee]rror(?: #\d+)?: (?<message>.+)'
      - '^(?:nvcc|ptxas) (?:fatal|error) +: (?<message>.+)'
      - '^\S*[Mm]akefile\S*:\d+: \*\*\* (?<message>.+)'
      - 'make(?:\[\d+\])?: \*\*\* (?<message>No targets specified and no makefile found)'
      - '(?:error MSB(?!3073|6006|8066|3721|4181)\d{4}|Command line error D\d{4} |NMAKE : fatal error U(?!1077)\d{4}): (?<message>.+?)(?: \[\S+proj\])?$'
      - '^Project ERROR: (?<message>.+)'
    unless: ['linker command failed|\.(?:o|a)''?: No such file|no such file or directory: ''\S+\.(?:o|a)''']
    key: [message]
    advice: Check the tool's version and the flags it was given.
    examples:
      match:
        - 'configure: error: C compiler cannot create executables'
        - 'checking for mpicc... configure: error: MPI is required'
        - "nvcc fatal   : Unsupported gpu architecture 'compute_35'"
        - 'Cpp.targets(456,5): error MSB8020: The build tools for v142 cannot be found. [D:\io.vcxproj]'
        - "cl : Command line error D8021 : invalid numeric argument '/Wextra'"
      no_match:
        - 'clang: error: linker command failed with exit code 1 (use -v to see invocation)'
        - "Cpp.targets(241,5): error MSB8066: Custom build for 'io.rule' exited with code 1."

  # make says the same of a program in $(shell), and goes on.
  - id: missing-program
    title: 'The program {program} was not found'
    category: environment
    rank: report
    match:
      - '^\S*make(?:\[\d+\])?: (?<program>[^\s:*]+): (?:Command not found|No such file or directory)$'
      - '''(?<program>[^'']+)'' is not recognized as (?:an internal or external command|(?:a|the) name of a cmdlet)'
      - '"(?<program>[^"]+)": executable file not found in '
    # After each link, vcpkg tries pwsh.exe and then falls back on powershell.exe.
    unless: ['\.(?:o|a|d|mk): No such|[Mm]akefile: No such', '^''pwsh\.exe'' is not']
    key: [program]
    advice: Install it or load its module, and check PATH in the job.
    examples:
      match:
        - {log: 'make[1]: bison: No such file or directory', fingerprint: 'missing-program: bison'}
        - "'nmake' is not recognized as an internal or external command,"
        - 'exec: "ninja": executable file not found in $PATH'
      no_match: ['make: rules.mk: No such file or directory', "'pwsh.exe' is not recognized as an internal or external command,"]

  - id: wrong-checksum
    title: A file does not have the checksum that the build expects
    category: environment
    rank: report
    match: 'computed checksums? did NOT match|Hash of the downloaded file does not match|did not pass the validity check|sha\d+ checksum failed for|SHA\d+ mismatch|hash mismatch in fixed-output'
    key: [test]
    advice: The download was cut short, or its source was replaced. Fetch it again, and compare it before you change the checksum.
    examples:
      match: ['sha256sum: WARNING: 1 computed checksum did NOT match']
      no_match: ['mesh.tar.gz: OK']

  - id: package-not-installable
    title: 'The package {package} could not be installed'
    category: environment
    rank: error
    match:
      - '^E: (?:Unable to locate package (?<package>\S+)|Package ''(?<package>[^'']+)'' has no installation candidate)'
      - '^(?<package>[a-z][\w.+:-]+) : (?:Pre)?Depends: .*(?: but |not installable)'
      - 'nothing provides (?<package>\S+)|^No match for argument: (?<package>\S+)|^No matching package to install: ''(?<package>[^'']+)'
      - '^(?<package>\S+) (?:[<>=]+ \S+ )?is needed by \S+$|^(?<package>\S+) \(no such package\):|^error: target not found: (?<package>\S+)'
      - 'Unmet build dependencies: (?<package>\S+)|No available formula (?:or cask )?with the name "(?<package>[^"]+)|Missing prebuilt package for ''(?<package>[^'']+)'
      - 'Could not find a version that satisfies the requirement (?<package>[\w.-]+)'
    key: [package]
    advice: Refresh the package lists, and check that this release of the system or of Python has the package.
    examples:
      match:
        - {log: 'E: Unable to locate package clang-9', fingerprint: 'package-not-installable: clang-9'}
        - ' clang-9 : Depends: libllvm9 but it is not going to be installed'
        - 'ERROR: Could not find a version that satisfies the requirement gcovr==99 (from versions: 1.0)'
        - '  - nothing provides libllvm9 needed by clang-9'
        - "error: Failed build dependencies:\n\tzlib-devel >= 1.2 is needed by tide-1.0-1.x86_64"
        - "ERROR: unable to select packages:\n  zlib-dev (no such package):"
      no_match: ['Depends: libllvm9']

  - id: packaging-error
    title: 'Packaging error: {message}'
    rank: error
    match:
      - '^error: (?<message>Installed \(but unpackaged\) file|(?:File|Directory) not found(?: by glob)?: /.+|Symlink points to BuildRoot|Empty %files file)'
      - '^dh_(?:install\w*|missing): (?:error: |warning: )?(?<message>Cannot find .*"|missing files, aborting)'
      - '^dpkg-gensymbols: error: (?<message>some .+?)(?:: see diff.*)?$'
    key: [message]
    advice: The build installs other files or symbols than its package lists. Bring the list up to date.
    examples:
      match:
        - {log: 'error: File not found: /build/BUILDROOT/tide-1.0/usr/bin/tide', fingerprint: 'packaging-error: File not found: tide'}
        - 'error: Installed (but unpackaged) file(s) found:'
        - 'dh_missing: error: missing files, aborting'
        - 'dpkg-gensymbols: error: some symbols or patterns disappeared in the symbols file: see diff output below'
      no_match: ['warning: File listed twice: /usr/bin/tide']

  # Whether these fail a job depends on the tool's flags, which the log may not show.
  - id: lint-finding
    title: 'Lint finding at {location}: {message}'
    rank: warning
    match:
      # cppcheck, old and new
      - '^\[(?<file>[^\s:]+):(?<line>\d+)\](?: -> \S+)*: \((?:error|warning|style|performance|portability)\) (?<message>.+)'
      - '^(?<file>[^\s:]+):(?<line>\d+):\d+: (?:style|performance|portability): (?<message>.+) \[\w+\]$'
      # cpplint
      - '^(?<file>[^\s:]+):(?<line>\d+): +(?<message>.+?) +\[(?:build|legal|readability|runtime|whitespace)/\w+\] \[\d\]$'
      # Doxygen
      - '^(?<file>[^\s:]+):(?<line>\d+): warning: (?<message>.*(?: (?:is|are) not (?:\(all\) )?documented|of command @param|unable to resolve (?:reference|link)|[Ff]ound unknown command).*)'
    key: [location]
    advice: Run the same checker on the file. If the job tolerates such findings, its log does not show why it failed.
    examples:
      match:
        - '[src/io.c:41]: (error) Memory leak: row'
        - 'io.c:2:20: style: Unused variable: row [unusedVariable]'
        - 'io.cc:44:  Line ends in whitespace.  [whitespace/end_of_line] [4]'
        - 'io.h:41: warning: Member put(int n) (function) of class File is not documented.'
      no_match: ["io.c:2:20: warning: unused variable 'row' [-Wunused-variable]"]
