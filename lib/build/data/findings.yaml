- id: not-checked
  meaning: The preflight could not reach an image's config or the source, or could not read a build file, so it judged less than it can.
  fix: Run it with a network, or after `cuimg lock`.
