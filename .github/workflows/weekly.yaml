# The suites that take too long for every change.
name: Weekly
on:
  schedule:
  - cron: "17 3 * * 1"
  workflow_dispatch:
permissions:
  contents: read
jobs:
  make:
    runs-on: ubuntu-24.04
    timeout-minutes: 180
    strategy:
      fail-fast: false
      matrix:
        target:
        - test-slow
        - e2e-oldest
        - e2e-rollouts
        - e2e-downtime
        - e2e-faults
        - e2e-keys
        - e2e-kubeadm
        - e2e-components
        - e2e-versions
        - e2e-certificates
        - e2e-coverage
        - e2e-workflow
        - e2e-cli
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0  # the upgrade test takes the pinned releases from git
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - name: Allow the user namespaces that the slow tests need
      if: matrix.target == 'test-slow'
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: make ${{ matrix.target }}
