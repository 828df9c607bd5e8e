- id: same-wheel-name
  meaning: Two cells would give nightly wheels of the same name.
- id: not-planned
  meaning: A later phase of a nightly finds no plan in a cell's folder.
- id: not-built
  meaning: The smoke or publish phase of a nightly finds a cell that was planned and not built.
- id: bad-nightly-folder
  meaning: The folder for a nightly's cell holds other files, or a record that is damaged or of a later format.
- id: same-wheel
  meaning: A cell is not built, since the wheel of another is abi3 or uses no torch, and serves it too.
