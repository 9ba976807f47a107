openapi: 3.1.0
info:
  title: faultline
  version: "1"
  description: >-
    CTest failures, grouped by root cause. Times are seconds since 1970. A list is {items, next}:
    pass `next` as `cursor` until it is null. Errors are RFC 9457 problems. `x-scope` is the scope
    that an operation needs. Later versions add fields and routes, and remove none.
servers: [{url: ../..}]
security: [{token: []}, {}]

components:
  securitySchemes:
    token: {type: http, scheme: bearer}

  x-types:
    - &text {type: string}
    - &text-or-null {type: [string, "null"]}
    - &texts {type: array, items: *text}
    - &int {type: integer}
    - &int-or-null {type: [integer, "null"]}
    - &bool {type: boolean}
    - &other-branch {type: [string, "null"], description: Null on the default branch.}
    - &branch-name {type: [string, "null"], description: Null for a default branch whose name is not known.}
    - &nothing {type: "null"}
    - &status {enum: [disabled, skipped, passed, not-run, failed, timeout, aborted, segfault, build-error, configure-error, unfinished, warning]}

  x-parameters:
    - &project {name: project, in: path, required: true, schema: *text}
    - &cause {name: cause, in: path, required: true, schema: *text, description: Any id that the cause ever had.}
    - &build {name: build, in: path, required: true, schema: *int}
    - &failure {name: failure, in: path, required: true, schema: *int}
    - &trial {name: trial, in: path, required: true, schema: *int}
    - &cursor {name: cursor, in: query, schema: *text}
    - &limit {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 100}}
    - &state {name: state, in: query, schema: {enum: [active, fixed, disabled, stale, pull-request, aside, all], default: active}}
    - &kind {name: kind, in: query, schema: {enum: [failure, slowdown, warning, all], default: failure}, description: The kind of cause.}
    - &branch {name: branch, in: query, schema: *text, description: "A followed branch, or `HEAD` for the default one. Only its causes are given, with the state, dates and counts that they have there."}
    - &group {name: group, in: query, schema: *text}
    - &configuration {name: configuration, in: query, schema: *int}
    - &request {name: pull_request, in: query, schema: *text}
    - &passing {name: passing, in: query, schema: *bool, description: Read the log of the test's last pass before it instead.}
    - &md5 {name: MD5, in: query, schema: *text, description: Of the body.}
    - &needle {name: q, in: query, required: true, schema: *text}

  x-replies:
    - &problem {description: What was wrong., content: {application/problem+json: {schema: {$ref: "#/components/schemas/Problem"}}}}
    - &plain {description: Text., content: {text/plain: {schema: *text}}}

  # In a reply every listed property is always present, unless the schema has a `required` of its own.
  schemas:
    Problem:
      properties: {type: *text, title: *text, status: *int, detail: *text}

    Session:
      properties:
        user: *text-or-null
        via: {enum: [token, cookie, proxy, local, anonymous], description: "`local` is the daemon's own user on loopback, who needs no token to read and submit."}
        scopes: {type: array, items: {enum: [read, submit, triage, admin, work]}}
        projects: {type: [array, "null"], items: *text, description: Null for every project.}
        notice: {type: [string, "null"], description: A line to show on every page.}
        version: *text
        database: {type: [string, "null"], description: "Its path, for `faultline token`. Only an administrator and the daemon's own user are told."}

    Project:
      properties: {name: *text, public: *bool, last_start: *int-or-null, active_causes: *int}

    Configuration:
      properties:
        id: *int
        site: *text
        name: *text
        branch: *other-branch
        group: *text-or-null
        last_build: *int-or-null
        last_start: *int-or-null
        interval: {type: [integer, "null"], description: The usual seconds between its builds. Null with too few to tell.}
        missing: {type: boolean, description: "It is late, as against the project's newest build."}
        stale: {type: boolean, description: "It has stopped, likewise."}
        overdue: {type: boolean, description: It is late by the clock.}

    Repository:
      properties: {name: *text, url: *text-or-null, problem: *text-or-null}

    Overview:
      properties:
        project: *text
        as_of: {type: [integer, "null"], description: The start of the newest build. Null if there is none.}
        pending: *int
        failures: {type: integer, description: In the newest build of each configuration.}
        passed: {type: integer, description: Tests of those builds.}
        untested: {type: integer, description: "Tests of those builds lost to a launcher, an outage or a build error."}
        configurations: *int
        causes: {type: integer, description: Active ones.}
        new_causes: {type: integer, description: Active ones that began less than a day before as_of.}
        fixed_causes: {type: integer, description: Fixed in that day.}
        since: {type: [integer, "null"], description: The start of that day. Pass it to /causes for the causes that are counted.}
        folded_causes: *int
        tried_causes: {type: integer, description: Active ones that have had trials.}
        kinds:
          description: The other kinds of cause, which count in none of the numbers above.
          properties:
            slowdown: &kind-counts {properties: {causes: {type: integer, description: Active ones.}, new_causes: *int}}
            warning: *kind-counts
        sources: {type: array, items: {$ref: "#/components/schemas/Source"}}
        repos: &repos {type: array, items: {$ref: "#/components/schemas/Repository"}}
        missing_builds:
          type: array
          items:
            properties: {configuration: *int-or-null, site: *text, name: *text, branch: *other-branch, group: *text-or-null, last_build: *int-or-null, last_start: *int-or-null}
        empty_builds:
          description: The newest builds of that day that have no results so far. The counts are of the builds before them.
          type: array
          items:
            properties: {build: *int, configuration: *int, site: *text, name: *text, branch: *other-branch, start: *int}
        vanished_tests:
          description: The five configurations whose newest build lost the most tests.
          type: array
          items:
            properties: {build: *int, site: *text, name: *text, count: *int, tests: *texts}
        branches:
          description: The followed ones that have builds, the default one first.
          type: array
          items:
            properties: {name: *branch-name, default: *bool, deleted: *bool, last_start: *int-or-null, active_causes: *int}
        groups: *texts
        packages: *texts
        owners: *texts

    Score:
      description: >-
        What became of some causes in a period. One that came back counts each time, so
        open_before + began = fixed + perhaps_fixed + disabled + stale + open.
      properties:
        name: {type: [string, "null"], description: "Of the package or the owner. Null for those that have none, and in the totals."}
        open_before: {type: integer, description: "Open when the period began, or when the records do."}
        began: *int
        fixed: *int
        perhaps_fixed: {type: integer, description: "They pass again, but that may be luck."}
        disabled: *int
        stale: *int
        open: *int
        flaky: {type: integer, description: Of the open ones.}
        oldest: {type: [integer, "null"], description: Seconds since the oldest open one was first seen.}
        timed_fixes: {type: integer, description: The fixed ones that had a good build before them.}
        median_fix: {type: [integer, "null"], description: Seconds from the first failing build to the first passing one. Null if too few were timed.}
        open_longer: {type: [integer, "null"], description: The open ones that are older than median_fix.}

    Scorecard:
      description: Its counts are of failures on followed branches, without launcher faults. A list has only its first items.
      properties:
        first_build: {type: [integer, "null"], description: The start of the oldest build.}
        as_of: {type: [integer, "null"], description: The start of the newest.}
        since: {type: integer, description: "The start of the period, which is never before first_build."}
        totals: {$ref: "#/components/schemas/Score"}
        launcher_faults: {type: integer, description: How many were left out.}
        trend:
          description: At the end of each day, or in a long period of every few weeks. `flaky` is a part of `open`, and `disabled` is not.
          type: array
          items: {properties: {time: *int, open: *int, flaky: *int, disabled: *int}}
        durations:
          description: How many timed fixes took so long, and how many open causes are so old.
          type: array
          items: {properties: {label: *text, fixed: *int, open: *int}}
        packages: &scores {description: Those with most open causes first., properties: {total: *int, items: {type: array, items: {$ref: "#/components/schemas/Score"}}}}
        owners: *scores
        flaky:
          description: Flaky causes and launcher faults, by the pull requests of which they failed a build in the period.
          properties:
            total: *int
            requests: {type: integer, description: All that had a build in the period.}
            items: {type: array, items: {properties: {cause: {$ref: "#/components/schemas/CauseRow"}, requests: *int, builds: *int}}}
        disabled:
          description: Causes with tests that were turned off or removed while they failed, at any time, and still are.
          properties:
            total: *int
            forgotten: *int
            items:
              type: array
              items:
                properties:
                  cause: {$ref: "#/components/schemas/CauseRow"}
                  since: {type: [integer, "null"], description: When the incident ended. Null while other tests still show it.}
                  age: {type: integer, description: "Seconds from then to as_of, or 0."}
                  forgotten: {type: boolean, description: "That was a week ago or more, and it has no issue."}
                  test_count: *int
                  tests: *texts
        slowdowns:
          description: The active ones, the costliest first. Their figures are those of a Slowdown.
          properties:
            total: *int
            seconds_per_night: {type: number, description: Of them all.}
            items: {type: array, items: {properties: {cause: {$ref: "#/components/schemas/CauseRow"}, seconds_per_night: {type: number}, limit_share: {type: [number, "null"]}}}}

    BuildName:
      properties: {id: *int, site: *text, name: *text, stamp: *text, start: *int}

    Range:
      required: [repo, good, bad, commit_count]
      properties:
        repo: *text
        good: *text-or-null
        bad: *text-or-null
        commits: {type: array, items: *text, description: Newest first. Absent in a cause's `incident`.}
        commit_count: *int
        merges: {type: object, additionalProperties: *text}
        open: {type: boolean, description: No good revision is known.}
        problem: {type: [string, "null"], description: Why commits is empty or partial.}
        url: *text-or-null
        reported: {type: object, description: "Without a repository: the subject and author of each commit, from the update step."}

    Suspect:
      required: [repo, commit, subject, score, reasons]
      properties: {repo: *text, commit: *text, subject: *text, author: *text-or-null, url: *text-or-null, pull_request: *int-or-null, pull_request_url: *text-or-null, score: {type: number}, reasons: *texts}

    Change:
      properties: {kind: *text, name: *text, before: *text-or-null, after: *text-or-null}

    NamedCommit:
      properties: {repo: *text, commit: *text, subject: *text-or-null, author: *text-or-null}

    TrialState:
      description: What a trial builds.
      properties:
        end: {oneOf: [{enum: [good, bad]}, *nothing], description: "Whether it is the last good state, or the first bad one."}
        repo: {type: string, description: "With `commit`, what tells it from its neighbours."}
        commit: *text
        revisions: {type: array, items: {properties: {repo: *text, commit: *text, moves: {type: boolean, description: Other trials have it at other commits.}}}}
        changed: {type: array, description: The options that are tried both ways. Null is unset., items: {properties: {name: *text, value: *text-or-null}}}

    Trial:
      allOf:
        - $ref: "#/components/schemas/TrialState"
        - properties:
            id: *int
            answer: {enum: [good, bad, skip]}
            reason: *text
            worker: *text
            time: *int
            seconds: *int
            has_log: {type: boolean, description: False for a person's own answer.}

    Investigation:
      description: The search for an incident's trigger by trials.
      required: [outcome, reason, site, configuration, culprit, setting, left, trial_count, passes]
      properties:
        outcome: {oneOf: [{enum: [culprit, setting, environment, not-reproduced, inconclusive]}, *nothing], description: Null while it waits for a worker or runs.}
        reason: {type: [string, "null"], description: Why it is inconclusive.}
        site: *text-or-null
        configuration: {type: [string, "null"], description: That its trials imitate. Null before the first.}
        culprit: {anyOf: [{$ref: "#/components/schemas/NamedCommit"}, *nothing], description: "What the trials prove. The cause's `triage.culprit` is what holds once people have had their say."}
        setting: {anyOf: [{$ref: "#/components/schemas/Change"}, *nothing]}
        left: {type: integer, description: The commits that may still be the culprit.}
        commits: {type: array, items: {$ref: "#/components/schemas/NamedCommit"}, description: The newest 200 of those. Absent in a cause's row.}
        trial_count: *int
        passes: {type: integer, description: "That a proof rests on, at the parent."}
        trials: {type: array, items: {$ref: "#/components/schemas/Trial"}, description: Oldest first. Absent in a cause's row.}

    TrialTask:
      required: [step, tests, targets, options, modules, variables]
      properties:
        step: {enum: [configure, build, test], description: The last that has to be done.}
        tests: *texts
        targets: {type: array, items: *text, description: "Those that failed to build, or the names of the tests' programs."}
        warning:
          description: Absent unless the cause is a warning. The output of tests that pass must then be printed.
          properties: {source: {type: [string, "null"], description: "How the path ends of the file that must be compiled again; empty if any may have to be."}}
        options: {type: array, items: {properties: {name: *text, value: *text, repo: {type: [string, "null"], description: The value is a path within this repository's checkout.}}}}
        modules: {type: array, items: *text, description: In the order in which they were loaded.}
        variables: {type: array, items: {properties: {name: *text, value: *text}}}

    Order:
      description: A trial to run. All of its texts came from submitters.
      allOf:
        - $ref: "#/components/schemas/TrialState"
        - $ref: "#/components/schemas/TrialTask"
        - properties:
            id: *int
            investigation: *int
            cause: *text
            site: *text
            configuration: *text
            home: {type: string, description: The repository in whose checkout the command runs.}

    Incident:
      description: One appearance of a cause on one branch. In a fix range `bad` failed last and `good` passed first.
      required: [origin, ranges, fix_ranges, changes, suspects]
      properties:
        branch: *branch-name
        state: *text
        onset: *int
        last_seen: *int
        ended: *int-or-null
        regression: *bool
        origin: &origin {enum: [commit, configuration, environment, unknown]}
        origin_reason: *text-or-null
        first_bad: &build-name-or-null {anyOf: [{$ref: "#/components/schemas/BuildName"}, *nothing]}
        last_good: *build-name-or-null
        first_fixed: *build-name-or-null
        compared_with: *build-name-or-null
        failures: *int
        test_count: *int
        configuration_count: *int
        ranges: &ranges {type: array, items: {$ref: "#/components/schemas/Range"}}
        fix_ranges: *ranges
        changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        suspects: &suspects {type: array, items: {$ref: "#/components/schemas/Suspect"}, description: "Best first, without those ruled out."}
        clear_suspect: *bool
        suspects_problem: {type: [string, "null"], description: "Why there are no suspects, or only some."}
        state_reason: *text-or-null
        disabled_tests: *texts
        flaky_tests: *texts
        fix_changes: {type: array, items: {$ref: "#/components/schemas/Change"}}
        one_off: *bool
        investigation: &investigation {anyOf: [{$ref: "#/components/schemas/Investigation"}, *nothing], description: Null if it has had no trial and awaits none.}

    Triage:
      description: What the verdicts in force add up to.
      properties:
        owner: {type: [string, "null"], description: "By a person's verdict, else the project's `owners`, else CODEOWNERS. Several have commas between."}
        owners: {type: array, items: *text, description: "The same, one by one."}
        owner_source: {oneOf: [{enum: [verdict, configuration, codeowners]}, {type: "null"}]}
        owner_reason: {type: [string, "null"], description: "Why it is theirs, or nobody's. Null if the project has nothing to go by."}
        issue: {type: [object, "null"], properties: {url: *text, label: *text-or-null}}
        issue_state: {oneOf: [{enum: [filing, open, closed, gone]}, *nothing], description: "As the project's tracker last had it. `filing` is asked for and not made yet, and `gone` is deleted or out of reach. Null for an issue that is elsewhere."}
        issue_closed_early: {type: boolean, description: "The issue is closed, and the cause is active."}
        issue_problem: {type: [string, "null"], description: Why the issue cannot be filed or kept up to date.}
        known: {type: boolean, description: Lapses when the cause comes back after a fix.}
        muted: *bool
        mute: {type: [object, "null"], properties: {until: *int-or-null, spreads: *bool}}
        mute_ended: &mute-end
          description: When and why the mute ended. Null unless it has.
          type: [object, "null"]
          properties:
            time: {type: integer, description: "Its date, or the start of the build that ended it."}
            reason: {enum: [fixed, returned, spread, expired]}
            text: {type: string, description: The reason as a clause.}
        culprit: {anyOf: [{$ref: "#/components/schemas/NamedCommit"}, *nothing], description: "The one that a person named, or else one that trials have proven and nobody has ruled out."}
        ruled_out: *texts
        notes: *int

    Evidence:
      type: [object, "null"]
      properties: {line: *int, text: *text}

    Slowdown:
      properties:
        type: {enum: [tests, configuration, near-limit], description: "Some tests got slower, whole configurations did, or tests are heading for a timeout."}
        factor: {type: number, description: How many times as long they take as before.}
        seconds_per_night: {type: number, description: "The machine time that it costs, over all its tests and configurations. 0 unless it is active, and for `near-limit`."}
        limit_seconds: {type: [number, "null"], description: "For `near-limit`, of the test that is nearest to its limit."}
        limit_share: {type: [number, "null"], description: The share of that limit that the test takes.}

    CauseRow:
      properties:
        id: *text
        project: *text
        kind: {enum: [failure, slowdown, warning], description: "Of a slowdown or a warning, the fields that speak of failures are about the runs that show it."}
        fingerprint: *text
        rule: *text-or-null
        title: *text
        category: {enum: [code, environment, resource]}
        evidence: &evidence {$ref: "#/components/schemas/Evidence"}
        failure: {type: integer, description: The newest failure. The evidence is in its log.}
        test: {type: [string, "null"], description: Of that failure. Null for a build error.}
        weak: {type: boolean, description: The evidence does not by itself tell one defect from another.}
        state: {enum: [active, fixed, disabled, stale, pull-request, aside, withdrawn], description: "`withdrawn`: its builds were voided or built again, so it is in no list."}
        flaky: *bool
        perhaps_flaky: {type: boolean, description: "It is not known to be flaky, but it came and went so briefly that chance could explain it."}
        rate: {type: [number, "null"]}
        branches:
          description: How it stands on each followed branch that has shown it, the default one first. It is active if it is on any.
          type: array
          items:
            properties:
              name: *branch-name
              default: *bool
              deleted: *bool
              state: {enum: [active, fixed, disabled, stale]}
              flaky: *bool
              perhaps_flaky: *bool
              rate: {type: [number, "null"]}
              incident: {type: integer, description: The place of the branch's newest in the cause's `incidents`.}
              onset: *int
              last_seen: *int
              ended: *int-or-null
              fixed_by: {type: [string, "null"], description: "The commit, if only one can be the fix."}
              lacks_fix: {type: boolean, description: "It has no commit of another branch's fix, nor one with the same subject."}
        branch_summary: {type: [string, "null"], description: The same in a phrase. Null where only the default branch is built.}
        new: *bool
        always_there: {type: boolean, description: "It is a warning that no build is known to have been without, so it is no news."}
        regression: *bool
        origin: *origin
        onset: *int
        first_seen: *int
        last_seen: *int
        failures: {type: integer, description: "Ever, on the followed branches."}
        failing: {type: integer, description: In the newest build of each configuration.}
        test_count: *int
        configuration_count: *int
        current:
          description: The counts of its active incidents or, once it is over, of its last. Those above take in all that it ever had.
          properties: {failures: *int, test_count: *int, configuration_count: *int}
        trend: {type: array, items: *int, description: "Failures on each of 14 days (UTC), the last being that of the project's newest build."}
        incident: {anyOf: [{$ref: "#/components/schemas/Incident"}, *nothing], description: "The first of `incidents`, without commits and with three suspects."}
        investigation: *investigation
        triage: {$ref: "#/components/schemas/Triage"}
        folded: *bool
        folded_reason: {oneOf: [{enum: [known, muted, launcher, resource]}, {type: "null"}]}
        slowdown: {anyOf: [{$ref: "#/components/schemas/Slowdown"}, *nothing], description: Null for the other kinds.}
        blocked_requests: {type: integer, description: Pull requests whose newest build of some configuration showed it in the last week.}

    RangeCause:
      description: A cause as it stood in the incident that a range began, whose state, dates, origin and suspects it has.
      allOf:
        - $ref: "#/components/schemas/CauseRow"
        - properties: {state_today: *text}

    Sought:
      description: What is known of the commits that were asked about.
      properties:
        problem: {type: [string, "null"], description: Why they are not known. Then an empty list clears none of them.}
        commit: {anyOf: [{$ref: "#/components/schemas/NamedCommit"}, *nothing], description: The newest.}
        commit_count: *int
        configuration_count: {type: integer, description: "That still report revisions of its repository, on a branch that has it."}
        built_count: {type: integer, description: Those of them whose newest build has that commit.}
        unchecked_ranges: {type: integer, description: "Ranges whose commits are not known, so that they may hold it."}

    Line:
      properties: {line: *int, text: *text}

    Frame:
      required: []
      properties: {function: *text-or-null, file: *text-or-null, line: *int-or-null, log_line: *int-or-null, own: *bool}

    Finding:
      properties:
        cause: {type: [string, "null"], description: Null if it does not count or is not known.}
        fingerprint: *text
        rule: *text-or-null
        title: *text
        category: *text
        advice: *text-or-null
        evidence: *evidence
        reason: {type: [string, "null"], description: Why this line was chosen.}
        caveat: {type: [string, "null"], description: Why the choice may be wrong.}
        test_case: *text-or-null
        frames: &frames {type: array, items: {$ref: "#/components/schemas/Frame"}}

    Cause:
      allOf:
        - $ref: "#/components/schemas/CauseRow"
        - properties:
            advice: *text-or-null
            reason: *text-or-null
            caveat: *text-or-null
            frames: *frames
            context: &lines {type: array, items: {$ref: "#/components/schemas/Line"}}
            fingerprints: &fingerprints
              description: The leading one first. A cause gives the first 50.
              type: array
              items:
                properties: {fingerprint: *text, weakness: *text-or-null, joined: {type: [string, "null"], description: Why it is in this cause.}, failures: *int}
            tracker: {type: [string, "null"], description: "The repository in which its issue would be filed, if the project has a tracker."}
            fingerprint_count: *int
            places:
              description: Of a warning of the configure or build step, its lines in the newest build that is known to show it. The first 50 are given.
              type: [object, "null"]
              properties: {build: {$ref: "#/components/schemas/BuildName"}, count: *int, lines: *texts}
            tests: {type: array, description: The 50 that failed most., items: {properties: {name: *text, package: *text, failures: *int}}}
            packages: *texts
            scope: {type: array, items: *text, description: Phrases that set the failing runs apart from the passing ones.}
            incidents: {type: array, items: {$ref: "#/components/schemas/Incident"}, description: "Branch by branch, from the one whose state the cause has. The newest active one comes first, and the rest newest first."}
            verdicts: &verdicts {type: array, items: {$ref: "#/components/schemas/Verdict"}}
            commands:
              description: Quoted for a POSIX shell.
              properties:
                reproduce: {type: [string, "null"], description: "Clones, builds and tests in a new folder. It is `rerun` if the build's commit is not known."}
                rerun: {type: string, description: For the failing build's own tree.}
                bisect: *text-or-null
            reproducer:
              description: What the newest failing build was made of.
              allOf:
                - $ref: "#/components/schemas/TrialTask"
                - properties:
                    arguments: {type: array, items: *text, description: "Further words for cmake, such as `-G` and `Ninja`."}
                    revisions: {type: array, items: {properties: {repo: *text, commit: *text, addresses: {type: array, items: *text, description: To clone it from.}}}}

    Commit:
      properties:
        repo: *text
        commit: *text
        subject: *text-or-null
        author: *text-or-null
        time: *int-or-null
        url: *text-or-null
        pull_request: *int-or-null
        pull_request_url: *text-or-null
        merge: {type: [string, "null"], description: The merge that brought it in.}
        verdict: {oneOf: [{enum: [confirmed, ruled-out]}, {type: "null"}]}

    FailureRow:
      properties:
        id: *int
        build_id: *int
        configuration: *int
        site: *text
        build: *text
        stamp: *text
        start: *int
        pull_request: *text-or-null
        voided: *bool
        aside: *bool
        branch: *other-branch
        test: {type: [string, "null"], description: Null for a build or configure error.}
        target: *text-or-null
        status: *status
        seconds: {type: number}

    CountedFailure:
      allOf:
        - $ref: "#/components/schemas/FailureRow"
        - properties:
            cause: *text-or-null
            role: {enum: [evidence, blocked, outage, retried], description: "Why it counts: its own log, a build error, an outage, or its own log although a later try passed."}
            evidence: *evidence

    Match:
      allOf:
        - $ref: "#/components/schemas/FailureRow"
        - properties: {cause: *text-or-null, title: *text-or-null, match: *evidence}

    SearchTally:
      description: Of the failures that were found, in all and by the kind of their build.
      properties: {failure_count: *int, voided_count: *int, request_count: *int, aside_count: *int, first_seen: *int, last_seen: *int}

    Failure:
      allOf:
        - $ref: "#/components/schemas/FailureRow"
        - properties:
            project: *text
            detail: *text-or-null
            command: *text-or-null
            directory: *text-or-null
            url: *text-or-null
            findings: {type: array, items: {$ref: "#/components/schemas/Finding"}}
            log: {properties: {size: *int, pruned: *bool}}
            passing_build: *build-name-or-null
            passing_masked: {type: boolean, description: "Of that pass's log only each distinct line is left, with N for its numbers."}

    BuildRow:
      properties:
        id: *int
        project: *text
        pending: {type: boolean, description: Some of what it has sent is not classified yet.}
        configuration: *int
        site: *text
        name: *text
        stamp: *text
        start: *int
        group: *text
        host: *text-or-null
        url: *text-or-null
        pull_request: {type: [string, "null"], description: Null on the branch. Empty if the number is not known.}
        branch: {type: [string, "null"], description: "The one that it is of, or that its pull request is based on. Null if the name is not known."}
        aside: {type: boolean, description: "It is of no followed branch, so it counts for nothing until its commit is merged."}
        placed_by:
          description: What tells its branch. With `no-revision` and `unknown-revision` the default branch is assumed.
          oneOf: [{enum: [report, ancestry, former-tip, no-revision, unknown-revision, no-branch]}, {type: "null"}]
        voided: *bool
        classified: *bool
        outage: *bool
        stopped: {type: boolean, description: Its run did not end all the tests that it set out to run.}
        tests: {properties: {passed: *int, failed: *int, not_run: *int}}
        untested: *int
        build_errors: *int
        revisions: {type: array, items: {properties: {repo: *text, commit: *text, problem: *text-or-null, url: *text-or-null}}}

    Standing: {enum: [new, unsure, branch, flaky, environment, other-requests]}

    Judgement:
      description: What `faultline gate --json` prints.
      properties:
        result: &result {enum: [pass, fail, unknown]}
        doubts: &doubts {type: array, description: What could not be judged., items: {properties: {build: *text-or-null, reason: *text}}}
        tests: {properties: {passed: *int, failed: *int, not_run: *int, untested: *int}}
        new: &judged
          type: array
          items:
            properties:
              cause: {$ref: "#/components/schemas/CauseRow"}
              reason: *text
              unexcused: &unexcused {type: [object, "null"], description: "A failure that the branch does not excuse, where it excuses others of the cause.", properties: {test: *text, test_case: *text-or-null}}
              failure_count: *int
              failures: &first-failures {type: array, description: The first five., items: {$ref: "#/components/schemas/CountedFailure"}}
        unsure: *judged
        branch: *judged
        other-requests: *judged
        flaky: *judged
        environment: *judged
        dropped: &dropped
          description: For each configuration, the tests that the branch runs and the request does not. The first 20 are named.
          type: array
          items: {properties: {build: *text, removed: &some-tests {properties: {count: *int, tests: *texts}}, disabled: *some-tests}}
        new_warnings: &new-warnings
          description: Those that the branch's build of the same name is known not to have. They do not change `result`. The first 20 are given.
          properties:
            count: *int
            items: {type: array, items: {properties: {title: *text, text: *text-or-null, test: {type: [string, "null"], description: The test that passed and reported it.}, build: *text}}}
        builds: {type: array, items: {$ref: "#/components/schemas/BuildRow"}}

    Build:
      allOf:
        - $ref: "#/components/schemas/BuildRow"
        - properties:
            previous: *build-name-or-null
            vanished_tests: {description: Those of the previous build that this one lacks., properties: {count: *int, tests: *texts}}
            standings: {description: How many causes have each standing., type: object, additionalProperties: *int}
            gate: {type: [object, "null"], description: The gate's verdict on this build alone. Null unless it is a pull request's., properties: {result: *result, doubts: *doubts, dropped: *dropped, new_warnings: *new-warnings}}
            warnings: {type: [object, "null"], description: Of its configure and build steps. Null if they are not known., properties: {count: *int, capped: {type: boolean, description: CTest may have left more out.}}}
            verdicts: *verdicts

    Source:
      properties:
        project: *text
        name: *text
        state: {enum: [starting, working, failing, idle], description: "How its last round went; `starting` until one has ended, and `idle` if nothing has tried it for 8 days beyond its interval."}
        last_attempt: {type: integer, description: 0 while it is starting.}
        last_success: *int-or-null
        last_error: *text-or-null
        error_time: *int-or-null

    Notifier:
      properties:
        name: *text
        state: {enum: [working, failing, removed], description: "`failing` while a waiting message has failed, or the newest was given up."}
        waiting: *int
        rejected: {type: integer, description: The waiting messages that the receiver refused or deferred.}
        given_up: {type: integer, description: "Messages given up in the last 30 days, for some recipient or for all."}
        last_success: *int-or-null
        last_error: *text-or-null
        undelivered:
          description: The newest 10 of those given up.
          type: array
          items: {properties: {event: *int, project: *text, kind: *text, cause: *text-or-null, title: *text-or-null, time: *int, error: *text}}

    Tracker:
      properties:
        type: {enum: [github, gitlab, gitea]}
        url: *text
        state: {enum: [untried, working, failing], description: "`failing` while calls do not get through, or there are `troubles`."}
        last_success: *int-or-null
        last_error: {type: [string, "null"], description: "The newest trouble, also once it is over."}
        error_time: *int-or-null
        resume: {type: [integer, "null"], description: A rate limit holds calls back until this time.}
        troubles:
          description: Up to 20 issues that cannot be filed or kept up to date.
          type: array
          items: {properties: {cause: *text, title: *text-or-null, url: *text-or-null, time: *int, error: *text}}

    Verdict:
      properties:
        id: *int
        kind: {enum: [owner, issue, note, known, mute, culprit, merge, split, void, rule]}
        value: {type: object}
        cause: *text-or-null
        title: {type: [string, "null"], description: Of the cause.}
        merged_from: {type: [string, "null"], description: "The title of the cause that it was given to, if a person has merged that into this one. For a mute or a mark as known, also if history has joined that to this one."}
        into_title: {type: [string, "null"], description: Of the cause that a merge names.}
        build: *int-or-null
        build_name: *text-or-null
        batch: {type: [integer, "null"], description: The first of the verdicts that were given with it to several causes.}
        batch_size: {type: integer, description: How many of those have not been undone.}
        ended: *mute-end
        author: *text
        time: *int
        undone_by: *text-or-null
        undone_time: *int-or-null

  x-verdict-reply: &verdict {description: The verdict., content: {application/json: {schema: {$ref: "#/components/schemas/Verdict"}}}}
  x-session-reply: &session {description: The caller., content: {application/json: {schema: {$ref: "#/components/schemas/Session"}}}}
  x-failures-reply: &failures
    description: One item per failure.
    content: {application/json: {schema: {properties: {next: *text-or-null, items: {type: array, items: {$ref: "#/components/schemas/CountedFailure"}}}}}}

paths:
  /submit.php:
    put:
      operationId: submit
      summary: Where ctest submits. A file that names no build belongs to the one that ctest names in the address.
      x-scope: submit
      parameters: &ctest-parameters
        - {name: project, in: query, schema: *text}
        - &built-branch {name: branch, in: query, schema: *text, description: "The branch that was built, or that the pull request targets."}
        - *md5
      requestBody: &file {content: {"*/*": {}}}
      responses: &ctest-replies
        default: *problem
        "200": {description: Stored., content: {text/xml: {schema: *text}, application/json: {schema: {type: object}}}}
    post:
      operationId: submitByPost
      summary: The same. The files of CDASH_UPLOAD are accepted and skipped.
      x-scope: submit
      parameters: *ctest-parameters
      requestBody: *file
      responses: *ctest-replies

  /healthz:
    get:
      operationId: getHealth
      summary: Whether the database answers.
      x-scope: none
      responses: {"200": *plain, default: *problem}

  /metrics:
    get:
      operationId: getMetrics
      summary: Figures for Prometheus, over all projects.
      x-scope: read
      responses: {"200": *plain, default: *problem}

  /api/v1/openapi.json:
    get:
      operationId: getDocument
      summary: This document.
      x-scope: none
      responses: {"200": {description: OpenAPI 3.1., content: {application/json: {schema: {type: object}}}}, default: *problem}

  /api/v1/status:
    get:
      operationId: getStatus
      summary: Work waiting, and the sources of the projects that the caller may read.
      x-scope: none
      responses:
        default: *problem
        "200":
          description: "`pending` is 0 when everything received is classified."
          content:
            application/json:
              schema:
                properties:
                  pending: *int
                  version: *text
                  sources: &sources {type: array, items: {$ref: "#/components/schemas/Source"}}
                  notifiers:
                    description: Those in use with messages waiting or given up. Empty unless the caller is an admin of every project.
                    type: array
                    items: {$ref: "#/components/schemas/Notifier"}

  /api/v1/session:
    get:
      operationId: getSession
      summary: Who the caller is.
      x-scope: none
      responses: {"200": *session, default: *problem}
    post:
      operationId: signIn
      summary: Sign a browser in. Sets a cookie.
      x-scope: none
      requestBody: {content: {application/json: {schema: {required: [token], properties: {token: *text}}}}}
      responses: {"200": *session, default: *problem}
    delete:
      operationId: signOut
      summary: Sign out.
      x-scope: none
      responses: {"200": *session, default: *problem}

  /api/v1/projects:
    get:
      operationId: listProjects
      summary: The projects that the caller may read.
      x-scope: none
      responses:
        default: *problem
        "200":
          description: All of them, by name.
          content: {application/json: {schema: {properties: {next: *nothing, items: {type: array, items: {$ref: "#/components/schemas/Project"}}}}}}

  /api/v1/projects/{project}/overview:
    get:
      operationId: getOverview
      summary: The project in a few numbers, what is missing, and the values to filter by.
      x-scope: read
      parameters: [*project, *branch]
      responses:
        default: *problem
        "200": {description: The overview., content: {application/json: {schema: {$ref: "#/components/schemas/Overview"}}}}

  /api/v1/projects/{project}/scorecard:
    get:
      operationId: getScorecard
      summary: How the project has fared over a period, as the Health page shows it.
      x-scope: read
      parameters:
        - *project
        - *branch
        - {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 36500, default: 30}, description: "The period, up to the day of the newest build."}
        - {name: since, in: query, schema: *int, description: "When the period begins, in place of `days`."}
        - {name: package, in: query, schema: *text}
        - {name: owner, in: query, schema: *text, description: "`-` for causes with no owner."}
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 1000, default: 10}, description: The most causes in each of its lists.}
      responses:
        default: *problem
        "200": {description: The scorecard., content: {application/json: {schema: {$ref: "#/components/schemas/Scorecard"}}}}

  /api/v1/projects/{project}/configurations:
    get:
      operationId: listConfigurations
      summary: The project's configurations.
      x-scope: read
      parameters: [*project, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: By name.
          content: {application/json: {schema: {properties: {next: *text-or-null, items: {type: array, items: {$ref: "#/components/schemas/Configuration"}}}}}}

  /api/v1/projects/{project}/causes:
    get:
      operationId: listCauses
      summary: Causes, by need of attention.
      x-scope: read
      parameters:
        - *project
        - *kind
        - *state
        - *branch
        - *group
        - *configuration
        - {name: package, in: query, schema: *text}
        - {name: owner, in: query, schema: *text, description: "One of the cause's `owners`, in any letter case; `-` for causes with none."}
        - {name: q, in: query, schema: *text, description: "Text in the id, title, evidence, fingerprint or a test's name."}
        - {name: folded, in: query, schema: *bool}
        - {name: launcher, in: query, schema: *bool, description: "False leaves out the launcher's faults, as the scorecard does."}
        - {name: tried, in: query, schema: *bool, description: True keeps only the causes that have had trials.}
        - {name: since, in: query, schema: *int, description: Only causes that began or ended at or after this time.}
        - *cursor
        - *limit
      responses:
        default: *problem
        "200":
          description: Folded ones come last.
          content: {application/json: {schema: {properties: {next: *text-or-null, total: *int, items: &cause-rows {type: array, items: {$ref: "#/components/schemas/CauseRow"}}}}}}

  /api/v1/projects/{project}/ranges:
    get:
      operationId: listRanges
      summary: Causes under the range that brought them in.
      description: With `commit` or `pull_request`, the ranges of any incident that hold it, in any state.
      x-scope: read
      parameters: [*project, *kind, *state, *branch, &commits {name: commit, in: query, schema: *text, description: "A hash or its first 4 or more digits; or `A..B` of two such, for the commits between them."}, *request, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: Newest first, open ones too. Those whose top suspect was asked about come before the rest.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  sought: {anyOf: [{$ref: "#/components/schemas/Sought"}, *nothing], description: Null without `commit`.}
                  rangeless: {type: integer, description: "Causes in that state that have no range, and so are never listed."}
                  items:
                    type: array
                    items:
                      properties:
                        key: {type: string, description: What to ask /ranges/causes for.}
                        range: {$ref: "#/components/schemas/Range"}
                        onset: *int
                        cause: {type: string, description: "With `incident`, what to ask /causes/{cause}/commits for."}
                        incident: *int
                        suspects: *suspects
                        clear_suspect: *bool
                        cause_count: *int
                        causes: {type: array, description: The first 10., items: {$ref: "#/components/schemas/RangeCause"}}

  /api/v1/projects/{project}/ranges/causes:
    get:
      operationId: listRangeCauses
      summary: All the causes under one range. Pass the parameters that it was listed with.
      x-scope: read
      parameters: [*project, {name: key, in: query, required: true, schema: *text}, *kind, *state, *branch, *commits, *request, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: The causes.
          content: {application/json: {schema: {properties: {next: *text-or-null, total: *int, items: {type: array, items: {$ref: "#/components/schemas/RangeCause"}}}}}}

  /api/v1/causes/{cause}:
    get:
      operationId: getCause
      summary: A cause. The reply's `id` is the one it has today.
      x-scope: read
      parameters: [*cause, {name: commits, in: query, schema: {type: boolean, default: true}, description: False leaves the lists of commits out of ranges.}]
      responses:
        default: *problem
        "200": {description: The cause., content: {application/json: {schema: {$ref: "#/components/schemas/Cause"}}}}

  /api/v1/causes/{cause}/fingerprints:
    get:
      operationId: listFingerprints
      summary: All its fingerprints.
      x-scope: read
      parameters: [*cause, *cursor, *limit]
      responses:
        default: *problem
        "200": {description: The fingerprints., content: {application/json: {schema: {properties: {next: *text-or-null, items: *fingerprints}}}}}

  /api/v1/causes/{cause}/failures:
    get:
      operationId: listCauseFailures
      summary: Its failures, newest first, with blocked tests, build errors and those of pull requests.
      x-scope: read
      parameters: [*cause, *cursor, *limit]
      responses: {"200": *failures, default: *problem}

  /api/v1/causes/{cause}/grid:
    get:
      operationId: getGrid
      summary: The configurations that it hit, day by day.
      description: Where a build does not show the cause, the cell is judged by the three tests that showed it most there.
      x-scope: read
      parameters:
        - *cause
        - {name: days, in: query, schema: {type: integer, minimum: 1, maximum: 90, default: 21}}
        - {name: until, in: query, schema: *int, description: "A time in the last day. By default the newest build, or a week after the cause was last seen."}
        - *cursor
        - *limit
      responses:
        default: *problem
        "200":
          description: A cell for each of `days`, null without a build.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  days: {type: array, items: *int, description: The start of each day (UTC).}
                  items:
                    type: array
                    items:
                      properties:
                        configuration: *int
                        site: *text
                        name: *text
                        branch: *other-branch
                        cells:
                          type: array
                          items:
                            type: [object, "null"]
                            properties: {outcome: {enum: [cause, other, pass, not-run]}, build: *int, failures: *int}

  /api/v1/causes/{cause}/commits:
    get:
      operationId: listCommits
      summary: The commits of an incident's ranges, newest first.
      x-scope: read
      parameters:
        - *cause
        - {name: incident, in: query, schema: {type: integer, default: 0}, description: 0 is the newest.}
        - {name: repo, in: query, schema: *text}
        - {name: fix, in: query, schema: *bool, description: The fix ranges instead.}
        - *cursor
        - *limit
      responses:
        default: *problem
        "200":
          description: The commits.
          content: {application/json: {schema: {properties: {next: *text-or-null, total: *int, items: {type: array, items: {$ref: "#/components/schemas/Commit"}}}}}}

  /api/v1/causes/{cause}/report:
    get:
      operationId: getReport
      summary: A bug report to paste into a tracker.
      x-scope: read
      parameters: [*cause]
      responses:
        default: *problem
        "200": {description: The report., content: {application/json: {schema: {properties: {title: *text, markdown: *text}}}}}

  /api/v1/causes/{cause}/issue:
    post:
      operationId: fileIssue
      summary: Have an issue filed in the project's tracker, unless the cause has one.
      description: The daemon, or else the next round, files it. Until then `issue_state` is `filing`.
      x-scope: triage
      parameters: [*cause]
      requestBody: {content: {application/json: {schema: {type: object, properties: {}}}}}
      responses:
        default: *problem
        "200": {description: The cause's triage., content: {application/json: {schema: {$ref: "#/components/schemas/Triage"}}}}

  /api/v1/causes/{cause}/verdicts:
    post:
      operationId: addCauseVerdict
      summary: Record a decision about a cause.
      description: If the same decision is in force already, that verdict is the reply.
      x-scope: triage
      parameters: [*cause]
      requestBody:
        content:
          application/json:
            schema: &decision
              oneOf:
                - {required: [kind, owner], properties: {kind: {const: owner}, owner: {type: string, maxLength: 200, description: Empty for nobody.}}}
                - {required: [kind, url], properties: {kind: {const: issue}, url: *text, label: *text}}
                - {required: [kind, text], properties: {kind: {const: note}, text: {type: string, minLength: 1, maxLength: 20000}}}
                - {required: [kind], properties: {kind: {const: known}}}
                - {required: [kind], properties: {kind: {const: mute}, until: *int, spreads: {type: boolean, description: Until it reaches another test or configuration.}}}
                - {required: [kind, commit], properties: {kind: {const: culprit}, repo: *text, commit: *text, confirmed: {type: boolean, default: true, description: False rules it out.}}}
                - {required: [kind, into], properties: {kind: {const: merge}, into: *text}}
                - {required: [kind, fingerprint], properties: {kind: {const: split}, fingerprint: {type: string, description: One of the cause's that was joined or merged.}}}
      responses: {"201": *verdict, default: *problem}

  /api/v1/projects/{project}/trials:
    post:
      operationId: takeTrial
      summary: Take the next trial, of the most pressing cause, under a lease.
      x-scope: work
      parameters: [*project]
      requestBody:
        content:
          application/json:
            schema:
              required: [worker, command, seconds]
              properties:
                worker: &worker {type: string, minLength: 1, maxLength: 200, description: The machine's name.}
                command: {type: string, maxLength: 200, description: Any text that changes when the command does.}
                seconds: &lease-seconds {type: integer, maximum: 604800, description: For which the lease holds.}
                at: &built {type: integer, description: The trial whose build the worker still has.}
                configurations: {type: array, items: *text, description: "Globs for a name, or for `SITE/NAME`. By default all."}
                without: {type: array, items: *int, description: Investigations that the worker cannot run.}
      responses:
        default: *problem
        "200":
          description: "Without a trial, `wait` says that there may soon be one."
          content: {application/json: {schema: {properties: {trial: &order {anyOf: [{$ref: "#/components/schemas/Order"}, *nothing]}, wait: *bool}}}}

  /api/v1/trials/{trial}/lease:
    post:
      operationId: renewLease
      summary: Keep a trial for longer or, with 0 seconds, give it back.
      x-scope: work
      parameters: [*trial]
      requestBody: {content: {application/json: {schema: {required: [seconds], properties: {seconds: *lease-seconds, spent: {type: boolean, description: It is given back because the worker's hours are up.}}}}}}
      responses:
        default: *problem
        "200": {description: Done., content: {application/json: {schema: {properties: {answered: *bool}}}}}

  /api/v1/trials/{trial}/answer:
    post:
      operationId: answerTrial
      summary: Send a trial's output. Only the first answer counts, and only from the token that took it.
      x-scope: work
      parameters:
        - *trial
        - {name: exit_status, in: query, required: true, schema: {type: integer, minimum: -1, maximum: 255}, description: "-1 if the worker's time limit ended the command."}
        - {name: seconds, in: query, schema: {type: integer, maximum: 31536000}, description: That it took.}
        - {name: millis, in: query, schema: {type: integer, minimum: 0, maximum: 31536000000}, description: "The same in milliseconds, which a slowdown is judged by if the output lists no tests."}
        - {name: said, in: query, schema: {enum: [good, bad, skip]}, description: "In a bisection, a person's answer in place of the output."}
      requestBody: {content: {text/plain: {schema: *text}}}
      responses:
        default: *problem
        "200": {description: Stored., content: {application/json: {schema: {properties: {new: *bool}}}}}

  /api/v1/trials/{trial}/log:
    get:
      operationId: getTrialLog
      summary: A trial's output.
      x-scope: read
      parameters: [*trial]
      responses: {"200": *plain, default: *problem}

  /api/v1/causes/{cause}/bisections:
    post:
      operationId: startBisection
      summary: Start an investigation of one's own, or take up the one with the same terms.
      x-scope: triage
      parameters: [*cause]
      requestBody:
        content:
          application/json:
            schema:
              required: [terms]
              properties:
                terms: {type: string, maxLength: 200, description: Any text that changes when the command or the range does.}
                repo: {type: string, description: Search only this repository.}
                ranges:
                  description: In place of the incident's. A commit is its hash, followed by those of its parents.
                  type: array
                  items: {properties: {repo: *text, good: *text, bad: *text, commits: {type: array, items: *texts}}}
                passes: {type: integer, maximum: 1000, description: That make a commit good.}
                by_hand: {type: boolean, description: "Its answers come from a person, so a steady cause needs only one for each commit."}
                begun: {type: boolean, description: Fail if there is none to take up.}
                reset: {type: boolean, description: Forget the cause's earlier bisections.}
      responses:
        default: *problem
        "200": {description: The bisection., content: {application/json: {schema: {properties: {id: *int}}}}}

  /api/v1/bisections/{bisection}/trials:
    post:
      operationId: takeBisectionTrial
      summary: Take a bisection's next trial, and see how it stands.
      x-scope: triage
      parameters: [{name: bisection, in: path, required: true, schema: *int}]
      requestBody:
        content:
          application/json:
            schema:
              required: [worker, seconds]
              properties:
                worker: *worker
                seconds: *lease-seconds
                at: *built
                commit: {type: string, description: "Take the trial of this commit instead or, if it is empty, of the one taken last."}
      responses:
        default: *problem
        "200":
          description: As for a worker.
          content: {application/json: {schema: {properties: {trial: *order, wait: *bool, investigation: {$ref: "#/components/schemas/Investigation"}}}}}

  /api/v1/builds/{build}/verdicts:
    post:
      operationId: addBuildVerdict
      summary: Void a build, so that it counts for nothing.
      x-scope: triage
      parameters: [*build]
      requestBody: {content: {application/json: {schema: {required: [kind], properties: {kind: {enum: [void]}, reason: *text}}}}}
      responses: {"201": *verdict, default: *problem}

  /api/v1/verdicts/{verdict}:
    delete:
      operationId: undoVerdict
      summary: Undo a verdict. It stays in the history.
      x-scope: triage
      parameters:
        - {name: verdict, in: path, required: true, schema: *int}
        - {name: batch, in: query, schema: *bool, description: Undo the others of its batch too.}
      responses: {"200": *verdict, default: *problem}

  /api/v1/projects/{project}/verdicts:
    post:
      operationId: addVerdicts
      summary: Record one decision about several causes, for all of them or for none.
      x-scope: triage
      parameters: [*project]
      requestBody: {content: {application/json: {schema: {properties: {causes: {type: array, items: *text, minItems: 1, maxItems: 1000}, verdict: *decision}}}}}
      responses:
        default: *problem
        "201":
          description: The new verdicts. A cause for which the decision was in force already gets none.
          content: {application/json: {schema: {properties: {batch: {type: [integer, "null"], description: Null if there are none.}, items: *verdicts}}}}
    get:
      operationId: listVerdicts
      summary: What people decided, newest first. A kept rule holds in every project, and is listed in each.
      x-scope: read
      parameters: [*project, {name: kind, in: query, schema: *text}, *cursor, *limit]
      responses:
        default: *problem
        "200": {description: Undone ones too., content: {application/json: {schema: {properties: {next: *text-or-null, items: *verdicts}}}}}

  /api/v1/failures/{failure}:
    get:
      operationId: getFailure
      summary: A failure and its findings.
      x-scope: read
      parameters: [*failure]
      responses:
        default: *problem
        "200": {description: The failure., content: {application/json: {schema: {$ref: "#/components/schemas/Failure"}}}}

  /api/v1/failures/{failure}/log:
    get:
      operationId: getLog
      summary: Lines of its log. A line is cut at 10,000 bytes.
      x-scope: read
      parameters:
        - *failure
        - *passing
        - {name: from, in: query, schema: {type: integer, minimum: 1, default: 1}}
        - {name: count, in: query, schema: {type: integer, minimum: 1, maximum: 2000, default: 200}}
      responses:
        default: *problem
        "200": {description: The window., content: {application/json: {schema: {properties: {line_count: *int, lines: *lines}}}}}

  /api/v1/failures/{failure}/log/text:
    get:
      operationId: getLogText
      summary: The whole log.
      x-scope: read
      parameters: [*failure, *passing]
      responses: {"200": *plain, default: *problem}

  /api/v1/failures/{failure}/log/search:
    get:
      operationId: searchLog
      summary: The lines of its log that hold some text, in any letter case.
      x-scope: read
      parameters: [*failure, *needle, *passing, *cursor, *limit]
      responses:
        default: *problem
        "200": {description: The lines., content: {application/json: {schema: {properties: {next: *text-or-null, total: *int, items: *lines}}}}}

  /api/v1/failures/{failure}/log/comparison:
    get:
      operationId: compareLog
      summary: How its log differs from that of the last pass before it, numbers aside.
      x-scope: read
      parameters: [*failure, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: Changed lines, with three lines around them.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  total: *int
                  items:
                    type: array
                    items:
                      properties: {change: {enum: [same, added, removed]}, line: *int-or-null, passing_line: *int-or-null, text: *text}

  /api/v1/projects/{project}/builds:
    get:
      operationId: listBuilds
      summary: Builds, newest first.
      x-scope: read
      parameters:
        - *project
        - *group
        - *configuration
        - *request
        - {name: branch, in: query, schema: *text, description: "Any branch, or `HEAD` for the default one."}
        - {name: site, in: query, schema: *text}
        - {name: name, in: query, schema: *text}
        - {name: q, in: query, schema: *text, description: Text in the site or name.}
        - {name: pending, in: query, schema: *bool, description: Only builds that are not yet classified in full; or only the others.}
        - *cursor
        - *limit
      responses:
        default: *problem
        "200":
          description: The builds.
          content: {application/json: {schema: {properties: {next: *text-or-null, items: {type: array, items: {$ref: "#/components/schemas/BuildRow"}}}}}}

  /api/v1/builds/{build}:
    get:
      operationId: getBuild
      summary: A build.
      x-scope: read
      parameters: [*build]
      responses:
        default: *problem
        "200": {description: The build., content: {application/json: {schema: {$ref: "#/components/schemas/Build"}}}}

  /api/v1/builds/{build}/causes:
    get:
      operationId: listBuildCauses
      summary: Its failures by cause, each with its standing against the branch.
      description: A slowdown or a warning stands as `new` or `branch`. A pull request's compiler warnings have no cause, and are in the build's `gate`.
      x-scope: read
      parameters: [*build, *kind, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: New ones first.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  total: *int
                  items:
                    type: array
                    items:
                      properties:
                        cause: {$ref: "#/components/schemas/CauseRow"}
                        standing: {$ref: "#/components/schemas/Standing"}
                        reason: *text
                        unexcused: *unexcused
                        failure_count: *int
                        failures: *first-failures

  /api/v1/projects/{project}/gate:
    get:
      operationId: getGate
      summary: The gate's verdict on a pull request's newest builds, or on some builds.
      x-scope: read
      parameters:
        - *project
        - *request
        - {name: revision, in: query, schema: *text, description: Only the request's builds of this commit.}
        - {name: builds, in: query, schema: *text, description: "In place of a request: ids, with commas between them."}
        - {name: latest, in: query, schema: *bool, description: Only those of `builds` that no later one of them has replaced.}
      responses:
        default: *problem
        "200": {description: The verdict., content: {application/json: {schema: {$ref: "#/components/schemas/Judgement"}}}}

  /api/v1/projects/{project}/expected-tests:
    get:
      operationId: listExpectedTests
      summary: The tests that the branch ran at the base of a pull request's build, which need not be stored.
      x-scope: read
      parameters:
        - *project
        - &request-build {name: build, in: query, schema: *text, description: The name of the request's build.}
        - &request-branch {name: branch, in: query, schema: *text, description: The branch that the request is for. By default its ancestry tells.}
        - &request-revision {name: revision, in: query, schema: *text, description: The commit that was built.}
        - &request-start {name: start, in: query, schema: *int, description: When the build started. By default now.}
      responses:
        default: *problem
        "200":
          description: None, if the branch has no configuration of that name.
          content: {application/json: {schema: {properties: {has_branch: {type: boolean, description: Some followed branch has a build.}, tests: *texts}}}}

  /api/v1/projects/{project}/new-warnings:
    post:
      operationId: listNewWarnings
      summary: Which warnings of a pull request's build, which need not be stored, are new. Stores nothing.
      x-scope: read
      parameters: [*project, *request-build, *request-branch, *request-revision, *request-start]
      requestBody:
        description: "A JSON object a line, with `fingerprint`, and either `configure` or a report's `test` and `gist`."
        content: {text/plain: {schema: *text}}
      responses:
        default: *problem
        "200": {description: "Their lines, counted from 0.", content: {application/json: {schema: {properties: {new: {type: array, items: *int}}}}}}

  /api/v1/builds/{build}/failures:
    get:
      operationId: listBuildFailures
      summary: Its failures that count.
      x-scope: read
      parameters: [*build, {name: cause, in: query, schema: *text}, *cursor, *limit]
      responses: {"200": *failures, default: *problem}

  /api/v1/projects/{project}/tests:
    get:
      operationId: listTests
      summary: The project's tests.
      x-scope: read
      parameters: [*project, {name: q, in: query, schema: *text, description: Text in the name.}, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: By name.
          content: {application/json: {schema: {properties: {next: *text-or-null, items: {type: array, items: {properties: {name: *text, package: *text}}}}}}}

  /api/v1/projects/{project}/times:
    get:
      operationId: listTimes
      summary: One test's run times in each configuration of a followed branch, with its steps and its time limit.
      x-scope: read
      parameters:
        - *project
        - {name: test, in: query, schema: *text, description: "Without it, the times are those of all passing tests together."}
        - {name: cause, in: query, schema: *text, description: "A slowdown. Its configurations come first, and their runs reach back to before its step."}
        - *configuration
        - *cursor
        - {name: limit, in: query, schema: {type: integer, minimum: 1, maximum: 100, default: 20}}
      responses:
        default: *problem
        "200":
          description: One item per configuration that ran it in its last 60 builds.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  total: *int
                  items:
                    type: array
                    items:
                      properties:
                        configuration: *int
                        site: *text
                        name: *text
                        branch: {type: [string, "null"], description: Null for the default one.}
                        runs: {type: array, description: "Those with a time, oldest code first.", items: {properties: {build_id: *int, start: *int, seconds: {type: number}, status: *text}}}
                        steps: {type: array, items: {properties: {cause: *text, first_build: *int, back_build: {type: [integer, "null"], description: From which the time was back.}, usual_seconds: {type: number}, factor: {type: number}}}}
                        limit: {anyOf: [{type: object, properties: {seconds: {type: number}, source: {enum: [stated, timeout, setting, others]}}}, *nothing]}

  /api/v1/projects/{project}/results:
    get:
      operationId: listResults
      summary: One test's history, newest first.
      x-scope: read
      parameters: [*project, {name: test, in: query, required: true, schema: *text}, *configuration, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: One item per build that ran it.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  items:
                    type: array
                    items:
                      properties:
                        build_id: *int
                        configuration: *int
                        site: *text
                        build: *text
                        stamp: *text
                        start: *int
                        pull_request: *text-or-null
                        voided: *bool
                        aside: *bool
                        branch: *other-branch
                        status: *status
                        seconds: {type: number}
                        attempts: *int
                        failure: *int-or-null
                        cause: *text-or-null
                        title: *text-or-null

  /api/v1/projects/{project}/sources:
    get:
      operationId: getSources
      summary: Where the data comes from, and what it lacks.
      x-scope: read
      parameters: [*project]
      responses:
        default: *problem
        "200":
          description: Sources, notifiers, repositories and gaps.
          content:
            application/json:
              schema:
                properties:
                  sources: *sources
                  notifiers:
                    description: Those in use, of any project, and those removed in the last 30 days with messages unsent. Empty unless the caller is an admin of every project.
                    type: array
                    items: {$ref: "#/components/schemas/Notifier"}
                  tracker: {anyOf: [{$ref: "#/components/schemas/Tracker"}, *nothing]}
                  repos: *repos
                  gaps:
                    type: array
                    items:
                      properties:
                        kind: {enum: [no-repository, no-revision, unknown-revision, no-notes, cut-output, cut-passes]}
                        summary: *text
                        remedy: *text
                        line: {type: [string, "null"], description: What to add to the CTest script or the command line.}
                        configuration_count: *int
                        configurations: {type: array, description: The first 20., items: {properties: {id: *int, site: *text, name: *text}}}

  /api/v1/projects/{project}/search:
    get:
      operationId: search
      summary: Failure logs that hold some text. Each 500 candidates come newest first. A page may be short; the search is over when next is null.
      description: Letter case, accents, punctuation and colour codes do not count. The text may begin or end within a word, but not within a number. A qualified name is also found mangled.
      x-scope: read
      parameters: [*project, *needle, {name: cause, in: query, schema: *text, description: "Only its failures; `-` for those that count for no cause."}, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: The newest failure of each log, and a tally of all that have that log.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  cut_logs: &cut-logs {type: boolean, description: "Some of the project's logs were cut before they were stored, and what they lost is not searched."}
                  pruned_until: &pruned-until {type: [integer, "null"], description: The start of the newest pruned build. Of a pruned log only the evidence and the stack are searched.}
                  items: {type: array, items: {allOf: [{$ref: "#/components/schemas/Match"}, {$ref: "#/components/schemas/SearchTally"}]}}

  /api/v1/projects/{project}/search/causes:
    get:
      operationId: searchCauses
      summary: The same search, by cause.
      x-scope: read
      parameters: [*project, *needle, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: The one that was last seen comes first. Failures that count for no cause, such as voided ones, are an item with a null cause, which comes last.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  total: *int
                  failure_count: {type: integer, description: Of all pages.}
                  cause_count: *int
                  complete: {type: boolean, description: "False if time ran out before the older logs were read. `/search` reaches them all."}
                  cut_logs: *cut-logs
                  pruned_until: *pruned-until
                  items:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/SearchTally"
                        - properties: {cause: *text-or-null, title: *text-or-null, state: *text-or-null, perhaps_flaky: *bool, newest: {$ref: "#/components/schemas/Match"}}

  /api/v1/projects/{project}/rules/trial:
    post:
      operationId: tryRule
      summary: Try a pattern on the newest failure logs. Changes nothing.
      x-scope: triage
      parameters: [*project]
      requestBody: {content: {application/json: {schema: {required: [pattern], properties: {pattern: {type: string, description: PCRE2.}}}}}}
      responses:
        default: *problem
        "200":
          description: What it matches.
          content:
            application/json:
              schema:
                properties:
                  searched: {type: integer, description: Distinct logs.}
                  complete: {type: boolean, description: False if older logs were left out.}
                  matched: *int
                  moved: {type: integer, description: Those in which the rule would give the evidence. The others have stronger evidence.}
                  causes: {type: array, description: The causes that the matching logs have today., items: {properties: {id: *text, title: *text, logs: *int, moved: *int}}}
                  groups:
                    description: The fingerprints that the rule would make, and where their logs would come from.
                    type: array
                    items:
                      properties:
                        key: {type: string, description: What the named groups captured.}
                        logs: *int
                        from: {type: array, items: {properties: {id: *text, title: *text, logs: *int}}}
                  matches:
                    description: The first 20.
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Match"
                        - properties:
                            stays: {type: [object, "null"], description: What would win over the rule. Null if the log would move., properties: {evidence: *text-or-null, reason: *text-or-null}}
                  elsewhere: {type: array, description: The other projects., items: {properties: {project: *text, searched: *int, complete: *bool, matched: *int, moved: *int}}}

  /api/v1/projects/{project}/rules:
    post:
      operationId: keepRule
      summary: Keep a pattern as a rule, and classify again. Undo the verdict to drop it.
      description: Rules hold for every project, so the caller must not be limited to some. The id must not be that of another rule.
      x-scope: triage
      parameters: [*project]
      requestBody:
        content:
          application/json:
            schema:
              required: [id, title, pattern]
              properties: {id: *text, title: *text, pattern: *text, advice: *text, category: {enum: [code, environment, resource]}}
      responses: {"201": *verdict, default: *problem}

  /api/v1/projects/{project}/events:
    get:
      operationId: listEvents
      summary: What happened, oldest first.
      description: Keep the reply's `cursor` and pass it next time, to get each event exactly once.
      x-scope: read
      parameters: [*project, *kind, {name: latest, in: query, schema: *bool, description: "Skips the past, to get a first cursor."}, {name: branch, in: query, schema: *text, description: "What happened to causes on this followed branch, or on `HEAD`."}, *cursor, *limit]
      responses:
        default: *problem
        "200":
          description: The events.
          content:
            application/json:
              schema:
                properties:
                  next: *text-or-null
                  cursor: *text
                  items:
                    type: array
                    items:
                      properties:
                        id: *int
                        project: *text
                        time: *int
                        kind:
                          enum: [cause.new, cause.regressed, cause.spread, cause.flaky, cause.fixed, cause.disabled, cause.culprit, build.missing,
                                 slowdown.new, slowdown.regressed, slowdown.spread, slowdown.flaky, slowdown.fixed, slowdown.disabled, slowdown.culprit,
                                 warning.new, warning.regressed, warning.spread, warning.flaky, warning.fixed, warning.disabled, warning.culprit]
                        cause: *text-or-null
                        quiet: {type: boolean, description: "Old news, from a backfill or from new rules."}
                        data: {type: object}

  /api/v1/projects/{project}/explain:
    post:
      operationId: explain
      summary: Explain a log, and match it with the project's causes. Stores nothing.
      x-scope: read
      parameters:
        - *project
        - {name: test, in: query, schema: *text}
        - {name: status, in: query, schema: *status}
        - {name: detail, in: query, schema: *text, description: "What CTest or a JUnit file says of the failure, such as `NUMERICAL`."}
        - {name: pull_request, in: query, schema: *text, description: "The request that the log is of, for `standing`."}
        - *request-build
        - *request-branch
        - *request-revision
        - *request-start
      requestBody: {content: {text/plain: {schema: *text}}}
      responses:
        default: *problem
        "200":
          description: The findings, the main one first, and the causes that they name.
          content:
            application/json:
              schema:
                properties:
                  findings:
                    type: array
                    items:
                      allOf:
                        - $ref: "#/components/schemas/Finding"
                        - properties: {standing: {$ref: "#/components/schemas/Standing"}, standing_reason: *text}
                  causes: *cause-rows

  /api/v1/projects/{project}/redact:
    post:
      operationId: redact
      summary: Hide in some texts what the project hides in those that it stores. Stores nothing.
      x-scope: read
      parameters:
        - *project
        - {name: names, in: query, schema: *bool, description: "The texts are names, such as those of tests, so each secret leaves a mark."}
      requestBody: {description: "Up to 10,000 texts, each ended by a zero byte.", content: {text/plain: {schema: *text}}}
      responses:
        default: *problem
        "200":
          description: The texts in their order, with null for each that has nothing to hide.
          content:
            application/json:
              schema:
                properties:
                  redacted: {type: array, items: *text-or-null}
                  own_patterns: {type: boolean, description: Whether the project has patterns besides the built-in ones.}

  /api/v1/projects/{project}/uploads:
    post:
      operationId: upload
      summary: Send a file of any kind that `faultline ingest` reads.
      x-scope: submit
      parameters:
        - *project
        - {name: name, in: query, schema: {type: string, default: the upload}, description: "The file's name, for messages."}
        - {name: site, in: query, schema: *text}
        - {name: build, in: query, schema: *text}
        - {name: revision, in: query, schema: *text}
        - {name: ref, in: query, schema: *text, description: "The branch, tag or request that was built, such as `refs/heads/main`."}
        - {name: base, in: query, schema: *text, description: "The branch that the pull request targets."}
        - *built-branch
        - {name: time, in: query, schema: *text}
        - *group
        - {name: change_id, in: query, schema: *text}
        - {name: url, in: query, schema: *text}
        - {name: gate_run, in: query, schema: {type: string, minLength: 1, maxLength: 64}, description: "Stores the file as a pull request's, whatever it says. It shares a build only with files that have the same value."}
        - *md5
      requestBody: *file
      responses:
        default: *problem
        "200": {description: Stored., content: {application/json: {schema: {properties: {builds: {type: array, items: *int}}}}}}
