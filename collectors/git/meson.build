sources += files(
  'activity.c',
  'branches.c',
  'commits.c',
  'cosmetic.c',
  'filediff.c',
  'git.c',
  'head.c',
  'mirror.c',
  'patches.c',
  'repo.c',
  'tree.c',
  'worktree.c',
)
