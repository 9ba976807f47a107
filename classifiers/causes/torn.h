/* A report that CTest cut before its frames is known only by its tool, defect and test. */
#pragma once
#include "classifiers/causes/kin.h"

/* The whole report that SIGNATURE stands for: the one that names the same function, or the only one
 * of that defect which the same test gave in the same configuration at about that time. NULL if
 * there is none, or SIGNATURE is no torn report. */
const FlSignature *fl_torn_find_whole(const FlKinship *kinship, const FlSignature *signature);
