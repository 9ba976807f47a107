#include "classifiers/slowdowns/numbers.h"

#include <math.h>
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
    /* An insertion that never stops early, so that there is no branch for noise to mislead. */
    for (guint i = 1; count <= FEW && i < count; i++) {
        double value = values[i];

        for (guint place = 0; place < i; place++) {
            double other = values[place];

            values[place] = MIN(other, value);
            value = MAX(other, value);
        }
        values[i] = value;
    }
    return (values[(count - 1) / 2] + values[count / 2]) / 2;
}

double
fl_student(double distance, double scale)
{
    double base = 3 + distance * distance / (scale * scale);

    return 6 * sqrt(3) / (G_PI * scale * base * base);
}
