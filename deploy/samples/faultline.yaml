# faultline's configuration. To use a setting, remove its "#". They are all in the manual's
# reference/configuration.md. Relative paths start at this file's folder.

database: /var/lib/faultline/faultline.db

# The daemon's own user reads and submits here without a token. All others need one, which
# `faultline token add` makes.
listen: 127.0.0.1:8470

# Ask the daemon's own user for a token too.
#auth: required

# Behind a reverse proxy: the address that browsers and ctest use.
#public_url: https://ci.example.org/faultline/

# Replace logs older than this with their evidence. By default they are kept.
#retention: 180d

# Your own rules, beside the built-in ones.
#rules: [rules/*.yaml]

# A project needs an entry only to have repositories or sources. Without a repository, a cause has
# its last good and first bad revisions but no list of commits.
#projects:
#  Solver:
#    repos:
#      - https://git.example.org/team/solver.git
#    sources:
#      - url: https://cdash.example.org/index.php?project=Solver
#        since: 14d
#      - path: /srv/nightly/solver
