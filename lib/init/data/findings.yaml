- id: file-exists
  meaning: "`cuimg init` was asked to write a file that is already there."
  fix: Name another with `-o`, or remove it.
- id: not-a-project
  meaning: The source has neither a `setup.py` nor a `pyproject.toml`.
  fix: Name the folder that has one with `--subdir`, or give the recipe a `build` command.
- id: no-card-to-copy
  meaning: "`cuimg init --like` found no GPU on this host, and wrote the default `archs`."
  fix: Name your cards in `archs`.
