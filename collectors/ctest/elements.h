/* Which of CTest's elements are read, and the field that each one fills. */
#pragma once

/* Each row is an element's id, its parent, its name, and the field its text goes to: NONE where
 * it has no text, OWN where on_end() deals with it. */
#define ELEMENTS(X)                                                                                \
    X(SITE, DOCUMENT, "Site", NONE)                                                                \
    X(SUBPROJECT, SITE, "Subproject", NONE)                                                        \
    X(SUBPROJECT_LABEL, SUBPROJECT, "Label", OWN)                                                  \
    X(TESTING, SITE, "Testing", NONE)                                                              \
    X(TEST, TESTING, "Test", NONE)                                                                 \
    X(TESTING_START, TESTING, "StartTestTime", OWN)                                                \
    X(TEST_NAME, TEST, "Name", NAME)                                                               \
    X(TEST_PATH, TEST, "Path", DIRECTORY)                                                          \
    X(TEST_COMMAND, TEST, "FullCommandLine", COMMAND)                                              \
    X(RESULTS, TEST, "Results", NONE)                                                              \
    X(NAMED, RESULTS, "NamedMeasurement", NONE)                                                    \
    X(NAMED_VALUE, NAMED, "Value", OWN)                                                            \
    X(MEASUREMENT, RESULTS, "Measurement", NONE)                                                   \
    X(TEST_OUTPUT, MEASUREMENT, "Value", OUTPUT)                                                   \
    X(TEST_LABELS, TEST, "Labels", NONE)                                                           \
    X(TEST_LABEL, TEST_LABELS, "Label", OWN)                                                       \
    X(MEMCHECK, SITE, "DynamicAnalysis", NONE)                                                     \
    X(MEMCHECK_START, MEMCHECK, "StartTestTime", OWN)                                              \
    X(CHECKED, MEMCHECK, "Test", NONE)                                                             \
    X(CHECKED_NAME, CHECKED, "Name", NAME)                                                         \
    X(CHECKED_PATH, CHECKED, "Path", DIRECTORY)                                                    \
    X(CHECKED_COMMAND, CHECKED, "FullCommandLine", COMMAND)                                        \
    X(CHECKED_RESULTS, CHECKED, "Results", NONE)                                                   \
    X(DEFECT, CHECKED_RESULTS, "Defect", OWN)                                                      \
    X(CHECKED_LOG, CHECKED, "Log", OUTPUT)                                                         \
    X(CHECKED_LABELS, CHECKED, "Labels", NONE)                                                     \
    X(CHECKED_LABEL, CHECKED_LABELS, "Label", OWN)                                                 \
    X(CONFIGURE, SITE, "Configure", NONE)                                                          \
    X(CONFIGURE_START, CONFIGURE, "StartConfigureTime", OWN)                                       \
    X(CONFIGURE_COMMAND, CONFIGURE, "ConfigureCommand", COMMAND)                                   \
    X(CONFIGURE_LOG, CONFIGURE, "Log", OUTPUT)                                                     \
    X(CONFIGURE_STATUS, CONFIGURE, "ConfigureStatus", STATUS)                                      \
    X(BUILD, SITE, "Build", NONE)                                                                  \
    X(BUILD_START, BUILD, "StartBuildTime", OWN)                                                   \
    X(ERROR, BUILD, "Error", NONE)                                                                 \
    X(ERROR_TEXT, ERROR, "Text", OUTPUT)                                                           \
    X(ERROR_BEFORE, ERROR, "PreContext", BEFORE)                                                   \
    X(ERROR_AFTER, ERROR, "PostContext", AFTER)                                                    \
    X(WARNING, BUILD, "Warning", NONE)                                                             \
    X(WARNING_TEXT, WARNING, "Text", OUTPUT)                                                       \
    X(WARNING_BEFORE, WARNING, "PreContext", BEFORE)                                               \
    X(WARNING_AFTER, WARNING, "PostContext", AFTER)                                                \
    X(FAILURE, BUILD, "Failure", NONE)                                                             \
    X(ACTION, FAILURE, "Action", NONE)                                                             \
    X(TARGET, ACTION, "TargetName", NAME)                                                          \
    X(COMMAND, FAILURE, "Command", NONE)                                                           \
    X(COMMAND_DIRECTORY, COMMAND, "WorkingDirectory", DIRECTORY)                                   \
    X(ARGUMENT, COMMAND, "Argument", OWN)                                                          \
    X(RESULT, FAILURE, "Result", NONE)                                                             \
    X(RESULT_OUT, RESULT, "StdOut", BEFORE)                                                        \
    X(RESULT_ERR, RESULT, "StdErr", AFTER)                                                         \
    X(FAILURE_LABELS, FAILURE, "Labels", NONE)                                                     \
    X(FAILURE_LABEL, FAILURE_LABELS, "Label", OWN)                                                 \
    X(NOTES, SITE, "Notes", NONE)                                                                  \
    X(NOTE, NOTES, "Note", NONE)                                                                   \
    X(NOTE_TEXT, NOTE, "Text", OUTPUT)                                                             \
    X(UPDATE, DOCUMENT, "Update", NONE)                                                            \
    X(UPDATE_SITE, UPDATE, "Site", OWN)                                                            \
    X(UPDATE_NAME, UPDATE, "BuildName", OWN)                                                       \
    X(UPDATE_STAMP, UPDATE, "BuildStamp", OWN)                                                     \
    X(UPDATE_START, UPDATE, "StartTime", OWN)                                                      \
    X(UPDATE_TYPE, UPDATE, "UpdateType", OWN)                                                      \
    X(UPDATE_CHANGE, UPDATE, "ChangeId", OWN)                                                      \
    X(UPDATE_REVISION, UPDATE, "Revision", OWN)                                                    \
    X(FOLDER, UPDATE, "Directory", NONE)                                                           \
    X(CONFLICTING, FOLDER, "Conflicting", NONE)                                                    \
    X(UPDATED, FOLDER, "Updated", NONE)                                                            \
    X(UPDATED_PATH, UPDATED, "FullName", NAME)                                                     \
    X(UPDATED_AUTHOR, UPDATED, "Author", AUTHOR)                                                   \
    X(UPDATED_EMAIL, UPDATED, "Email", EMAIL)                                                      \
    X(UPDATED_LOG, UPDATED, "Log", OUTPUT)                                                         \
    X(UPDATED_REVISION, UPDATED, "Revision", REVISION)
