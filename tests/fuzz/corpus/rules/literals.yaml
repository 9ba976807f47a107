rules:
  - id: coded
    title: An error with a code
    match: ['[Ee]rror #?[1-9]\d*: ?lost', '(?i)rank \d+ died|halo(?:es)? (?=torn)', 'me[s-u]h\.+gone']
    examples:
      match: ['Error #12: lost', 'RANK 3 died', 'haloes torn', 'mesh..gone']
