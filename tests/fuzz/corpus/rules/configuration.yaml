database: faultline.db
listen: 127.0.0.1:8470
public_url: https://ci.example.org/faultline
auth: required
hosts: [ci.example.org]
proxy: {addresses: [127.0.0.1], user_header: X-User, scopes: [read]}
limits: {body_megabytes: 10, idle: 30s}
retention: 90d
projects:
  Solver:
    public: yes
    redact: ['pin (?<secret>\d+)']
    repos: [https://example.org/solver.git, {name: grid, location: git/grid, web_url: 'https://example.org/g'}]
    sources:
      - {url: 'https://example.org/index.php?project=Solver', since: 1 Nov 2026, groups: [Nightly]}
      - {path: results, interval: 10m}
    revisions: ['^(?<repo>\w+) is at (?<hash>[0-9a-f]+)']
    names: {patterns: ['^try(?<request>\d+)-(?<name>.+)$'], renames: {a: b}, site_renames: {c: d}, any_site: ['pool-*'], request_groups: [Staging]}
notify:
  - {name: chat, type: slack, url: 'https://example.org/hook', packages: [Grid*], events: [cause.new]}
  - {name: mail, type: mail, url: 'smtp://example.org:587', from: a@example.org, to: [b@example.org]}
