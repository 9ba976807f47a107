#include "classifiers/slowdowns/numbers.h"

#include <stdlib.h>

/* Each test of each build has a few values to sort, for which qsort() is several times slower. */
#define FEW 32

static int
compare_values(const void *left, const void *right)
{
    double a = *(const double *)left;
    double b = *(const double *)right;

    return (a > b) - (a < b);
}

double
fl_median(double *values, guint count)
{
    if (count > FEW)
        qsort(values, count, sizeof *values, compare_values);
    for (guint i = 1; count <= FEW && i < count; i++) {
        double value = values[i];
        guint place = i;

        for (; place > 0 && values[place - 1] > value; place--)
            values[place] = values[place - 1];
        values[place] = value;
    }
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}
