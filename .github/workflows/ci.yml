name: CI

on:
  push:
    branches: [main]
  pull_request:

# A pull request's code runs here, so it gets no secret and cannot write.
permissions:
  contents: read

concurrency:
  group: ci-${{ github.ref }}
  cancel-in-progress: true

jobs:
  test:
    runs-on: ubuntu-latest
    timeout-minutes: 45
    steps:
      - uses: actions/checkout@v6
        with:
          fetch-depth: 0 # tests/harness/test_migration.py runs the first release, from the history.
          persist-credentials: false
      - name: Leave the marks of reruns to the maintainers
        if: github.event_name == 'pull_request' && github.event.pull_request.head.repo.full_name != github.repository
        env:
          BASE: ${{ github.event.pull_request.base.sha }}
          HEAD: ${{ github.event.pull_request.head.sha }}
        run: |
          if ! git diff --exit-code --name-only --no-renames --diff-filter=AMT "$BASE...$HEAD" -- '*/rerun.json'; then
            echo "::error::Delete those files and run publish again: a maintainer marks a result as rerun."
            exit 1
          fi
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - run: .ci/run
        env:
          TORCH_INDEX_URL: ${{ vars.TORCH_INDEX_URL }}
