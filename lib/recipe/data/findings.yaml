- id: other-platform
  meaning: The recipe's `platform` is not this host's, and the step would run its programs.
  fix: Run the same command on a machine of that kind.
- id: invalid-recipe
  meaning: The recipe is not YAML, lacks a required key, or has a key or a value that cuimg does not take.
  fix: Correct the line that the finding points at.
