name: CI
on:
  push:
    branches: [main]
  pull_request:
permissions:
  contents: read
jobs:
  make:
    runs-on: ubuntu-24.04
    timeout-minutes: 60
    strategy:
      fail-fast: false
      matrix:
        target: [lint, test-alerts, test, e2e-core]
    steps:
    - uses: actions/checkout@v4
      with:
        fetch-depth: 0  # tests/compat and the upgrade test take the pinned releases from git
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - name: Allow the user namespaces in which the tests run kubeadm
      if: matrix.target == 'test'
      run: sudo sysctl kernel.apparmor_restrict_unprivileged_userns=0
    - run: make ${{ matrix.target }}
    - name: Test steering and the gate, which e2e-core skips without root
      if: matrix.target == 'e2e-core'
      run: |
        sudo apt-get update
        sudo apt-get install --yes nftables iptables
        sudo .venv/bin/pytest e2e/test_rules.py
