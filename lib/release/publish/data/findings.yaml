- id: unverified-wheel
  meaning: A wheel to publish has not passed its smoke test.
- id: already-published
  meaning: The target has a different file under this wheel's name, or a different image under this tag.
- id: nothing-to-publish
  meaning: A folder holds no wheel, or its report names no image of its wheels.
- id: not-published
  meaning: The index has no wheel of the name or version to yank.
- id: bad-index
  meaning: An index's catalog is damaged or of a newer format, or the target holds pages that are not cuimg's.
- id: publish-denied
  meaning: The target's credentials are missing or were rejected.
- id: publish-refused
  meaning: The target rejected the upload.
- id: local-version-refused
  meaning: The index, like PyPI, rejects local versions (with a `+`). A nightly always has one.
- id: earlier-wheel
  meaning: The folder holds a wheel that its last build did not make, and that is not published.
- id: image-not-removed
  meaning: A registry did not delete the image of an expired nightly.
