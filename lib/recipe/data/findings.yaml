- id: other-platform
  meaning: The recipe's `platform` is not this host's, and the step would run its programs.
  fix: Run the same command on a machine of that kind.
