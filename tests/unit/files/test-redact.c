#include <string.h>

#include "collectors/redact.h"
#include "schema/records/error.h"

#define X FL_REDACTED
#define TEN "a1B2c3D4e5"

static void
test_hides_secrets(void)
{
    static const char *const cases[][2] = {
        {"git clone https://bot:p@ss@example.org/a.git",
         "git clone https://bot:" X "@example.org/a.git"},
        {"> authorization: Basic dXNlcjpw\r\nnext", "> authorization: Basic " X "\r\nnext"},
        {"PRIVATE-TOKEN: abc123", "PRIVATE-TOKEN: " X},
        {"CDASH_TOKEN=abc123 make", "CDASH_TOKEN=" X " make"},
        {"-DDB_PASSWORD:STRING=\"two words\" -DX=1", "-DDB_PASSWORD:STRING=\"" X "\" -DX=1"},
        {"AWS_SECRET_ACCESS_KEY=abc/def", "AWS_SECRET_ACCESS_KEY=" X},
        {"GET /a?token=abc&b=1", "GET /a?token=" X "&b=1"},
        {"{\"access_token\": \"abc\"}", "{\"access_token\": \"" X "\"}"},
        {"MY_TOKEN=gh"
         "p_" TEN TEN TEN TEN " end",
         "MY_TOKEN=" X " end"},
        {"key gl"
         "pat-" TEN TEN,
         "key " X},
        {"-----BEGIN PRIVATE"
         " KEY-----\n" TEN TEN "\nab==\n-----END PRIVATE KEY-----\nnext",
         "-----BEGIN PRIVATE"
         " KEY-----" X "\n\n\n-----END PRIVATE KEY-----\nnext"},
    };
    g_autoptr(FlRedactor) redactor = fl_redactor_new(NULL, NULL);

    for (gsize i = 0; i < G_N_ELEMENTS(cases); i++) {
        g_autofree char *hidden = fl_redactor_dup_string(redactor, cases[i][0]);

        g_assert_cmpstr(hidden, ==, cases[i][1]);
        g_assert_null(fl_redactor_apply(redactor, hidden, strlen(hidden)));
    }
}

static void
test_leaves_ordinary_output(void)
{
    static const char text[] =
        "a.c:1:2: error: expected ';' before '}' token\n"
        "unexpected token=IDENT, key=3, password: too short\n"
        "commit 91143198be7f9790c9b57de4051f134ce6070838\n"
        "https://example.org:8080/a@b ssh://git@example.org:22/a\n"
        "USE_TOKEN=ON CI_TOKEN=$CI_TOKEN GH_TOKEN=*** Bearer of bad news\n"
        "Assertion `next == END_TOKEN' failed; kind_TOKEN==3; PASSWORD==other\n";
    g_autoptr(FlRedactor) redactor = fl_redactor_new(NULL, NULL);
    g_autofree char *kept = fl_redactor_dup_string(redactor, text);

    g_assert_cmpstr(kept, ==, text);
}

static void
test_own_patterns(void)
{
    g_autoptr(GError) error = NULL;
    g_autoptr(FlRedactor) redactor =
        fl_redactor_new((const char *[]){"lic-\\d+", "pin (?<secret>\\d+)", "x*", NULL}, NULL);
    g_autofree char *hidden = fl_redactor_dup_string(redactor, "\xff lic-12, pin 34");

    g_assert_cmpstr(hidden, ==, "\xff " X ", pin " X);
    g_assert_null(fl_redactor_new((const char *[]){"(", NULL}, &error));
    g_assert_error(error, FL_ERROR, FL_ERROR_INVALID);
}

int
main(int argc, char **argv)
{
    g_test_init(&argc, &argv, NULL);
    g_test_add_func("/redact/hides-secrets", test_hides_secrets);
    g_test_add_func("/redact/leaves-ordinary-output", test_leaves_ordinary_output);
    g_test_add_func("/redact/own-patterns", test_own_patterns);
    return g_test_run();
}
