name: homolog drift
description: Fail a pull request that lets an AI agent do something that matters and that it could not do before.
branding:
  icon: git-pull-request
  color: green

inputs:
  path:
    description: The folder that holds the harness.
    default: .
  fail-on:
    description: The least severity that fails (low, medium or high). By default the base's .homolog.toml says, or else medium.
    default: ""
  threshold:
    description: Also fail if the similarity score is below this number, from 0 to 1.
    default: ""
  accept-label:
    description: Adding this label accepts the changes of a pull request, until its next push.
    default: harness-change-accepted
  diff:
    description: Whether the report shows the changed lines, with secrets masked (true or false).
    default: "true"
  sarif-file:
    description: Where to write the changes as SARIF, if anywhere.
    default: ""

runs:
  using: composite
  steps:
    - uses: actions/setup-python@5fda3b95a4ea91299a34e894583c3862153e4b97 # v7.0.0
      id: python
      with:
        python-version: "3.12"
        update-environment: false
    - name: Install homolog
      shell: bash
      working-directory: ${{ runner.temp }}
      env:
        PYTHON: ${{ steps.python.outputs.python-path }}
      # homolog is pure Python, so it is copied. Building it would fetch a build system at whatever version is newest.
      run: |
        "$PYTHON" -I -m venv --clear --without-pip homolog
        "$PYTHON" -I -m pip --python homolog/bin/python install --quiet --disable-pip-version-check \
          --no-deps --only-binary :all: --requirement "$GITHUB_ACTION_PATH/action/requirements.txt"
        cp -R "$GITHUB_ACTION_PATH/src/homolog" homolog/lib/python3*/site-packages/
    - name: Check for drift
      shell: bash
      env:
        INPUT_PATH: ${{ inputs.path }}
        INPUT_FAIL_ON: ${{ inputs.fail-on }}
        INPUT_THRESHOLD: ${{ inputs.threshold }}
        INPUT_ACCEPT_LABEL: ${{ inputs.accept-label }}
        INPUT_DIFF: ${{ inputs.diff }}
        INPUT_SARIF_FILE: ${{ inputs.sarif-file }}
      # With -I, Python imports nothing from the checkout that is being judged.
      run: '"$RUNNER_TEMP/homolog/bin/python" -I "$GITHUB_ACTION_PATH/action/gate.py"'
