/* `ctest -T Test` does not always print which build it adds to, and CTest 4 never does. */
#pragma once
#include "collectors/files/formats.h"

/* If the build tree that RUN's console log names is on this machine, and its Test.xml is of the
 * same run, gives RUN that file's site, build and stamp. */
void fl_run_adopt_tag(FlRun *run);
