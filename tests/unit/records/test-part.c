#include <string.h>

#include "schema/records/part.h"

/* Enough output to spill into the temporary file twice. */
#define RESULTS 3000
#define OUTPUT_SIZE 3000

static FlPart *
large_part_new(const char *last_name)
{
    FlPart *part = fl_part_new(FL_PART_TEST);

    for (int i = 0; i < RESULTS; i++) {
        g_autofree char *name = g_strdup_printf("test%d", i);
        g_autofree char *output = g_strnfill(OUTPUT_SIZE, (char)('a' + i % 26));
        FlResult result = {
            .name = i == RESULTS - 1 ? last_name : name,
            .status = FL_STATUS_FAILED,
            .seconds = i,
            .command = i % 2 == 0 ? "mpiexec" : NULL,
            .output = output,
            .output_size = OUTPUT_SIZE,
        };

        g_assert_true(fl_part_add_result(part, &result, NULL));
    }
    return part;
}

static gboolean
check_result(const FlResult *result, gpointer data, GError **error)
{
    int i = (*(int *)data)++;

    g_assert_cmpfloat(result->seconds, ==, i);
    g_assert_cmpstr(result->command, ==, i % 2 == 0 ? "mpiexec" : NULL);
    g_assert_cmpuint(result->output_size, ==, OUTPUT_SIZE);
    g_assert_cmpint(result->output[OUTPUT_SIZE - 1], ==, 'a' + i % 26);
    return TRUE;
}

static void
test_spilled_results_come_back_in_order(void)
{
    g_autoptr(FlPart) part = large_part_new("last");
    int seen = 0;

    g_assert_true(fl_part_foreach_result(part, check_result, &seen, NULL));
    g_assert_cmpint(seen, ==, RESULTS);
}

static void
test_hash_follows_content(void)
{
    g_autoptr(FlPart) part = large_part_new("last");
    g_autoptr(FlPart) same = large_part_new("last");
    g_autoptr(FlPart) other = large_part_new("other");
    g_autofree char *hash = fl_part_dup_hash(part);
    g_autofree char *same_hash = fl_part_dup_hash(same);
    g_autofree char *other_hash = fl_part_dup_hash(other);

    g_assert_cmpstr(hash, ==, same_hash);
    g_assert_cmpstr(hash, !=, other_hash);
}

static void
test_packed_output_with_surplus_padding(void)
{
    const char *packed = "eJzLSM3JyecCAAhLAh8=\n====";
    FlResult result = {.output = packed, .output_size = strlen(packed), .packed = TRUE};
    g_autoptr(GBytes) output = fl_result_dup_output(&result);

    g_assert_cmpmem(g_bytes_get_data(output, NULL), g_bytes_get_size(output), "hello\n", 6);
}

static void
test_stamp_gives_time_and_group(void)
{
    g_assert_cmpint(fl_stamp_get_time("20261101-0100-Nightly"), ==, 1793494800);
    g_assert_cmpstr(fl_stamp_get_group("20261101-0100-Pull Request-GPU"), ==, "Pull Request-GPU");
    g_assert_cmpint(fl_stamp_get_time("not_a_stamp_at_all"), ==, 0);
    g_assert_cmpstr(fl_stamp_get_group("x"), ==, "");
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/part/spilled-results-come-back-in-order",
                    test_spilled_results_come_back_in_order);
    g_test_add_func("/part/hash-follows-content", test_hash_follows_content);
    g_test_add_func("/part/packed-output-with-surplus-padding",
                    test_packed_output_with_surplus_padding);
    g_test_add_func("/part/stamp-gives-time-and-group", test_stamp_gives_time_and_group);
    return g_test_run();
}
