rules:
  - id: solver
    title: '{solver} diverged[ in {file}]'
    category: code
    rank: error
    match: ['(?<solver>CG|GMRES) div(?:erged|ergence)', '(?i)[a-c]x?y{2,3}z+ blew up']
    unless: &harmless [expected]
    before: '^(?<file>\S+):(?<line>\d+)'
    after: '^residual (?<message>.+)'
    within: 3
    require: [message]
    defaults: {solver: CG}
    evidence: message
    key: [solver, location|frame|test]
    examples:
      match: [{log: "a.c:1\nCG diverged\nresidual 1e9", status: timeout}]
      no_match: *harmless
  - {id: disk-full, enabled: no}
