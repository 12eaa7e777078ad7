- id: homolog-drift
  name: homolog drift
  description: Stop a commit that lets an AI agent do something that matters and that it could not do before.
  entry: homolog drift --staged
  language: python
  # A harness includes whatever its hooks run, so no list of file names says when to look.
  always_run: true
  pass_filenames: false
  stages: [pre-commit]
