- id: c2s-check
  name: c2s check
  description: Fail when cited words have changed.
  entry: c2s check --brief
  language: python
  # Deleting a cited file breaks a citation too, and pre-commit would not name that file.
  always_run: true
  pass_filenames: false
  stages: [pre-commit, pre-merge-commit, pre-push, manual]
  minimum_pre_commit_version: "3.2.0"
