# A GitHub workflow that comments on a pull request with what it would do to the control plane.
# Copy it to .github/workflows/. The variable LASTGOOD_WHEEL is the URL of the release's wheel, and the secret
# KUBECONFIG_VIEW is the kubeconfig of an account that has only the ClusterRole lastgood-view.
name: Preview
on:
  pull_request:
    paths: ["control-plane/**"]
permissions:
  contents: read
  pull-requests: write
defaults:
  run:
    shell: bash
jobs:
  preview:
    runs-on: ubuntu-24.04
    steps:
    - uses: actions/checkout@v4
    - run: pipx install "$WHEEL"
      env:
        WHEEL: ${{ vars.LASTGOOD_WHEEL }}
    - name: Check
      run: kubectl kustomize control-plane | lastgood check --offline --kubernetes-version 1.34 -f -
    - name: Preview
      run: |
        (umask 077; printf %s "$VIEW" > "$RUNNER_TEMP/kubeconfig")
        # Exit status 4 says that there are differences.
        kubectl kustomize control-plane |
          lastgood diff -f - -o markdown --kubeconfig "$RUNNER_TEMP/kubeconfig" > preview.md || test $? = 4
      env:
        VIEW: ${{ secrets.KUBECONFIG_VIEW }}
    - name: Comment
      run: gh pr comment "$NUMBER" --body-file preview.md --edit-last --create-if-none
      env:
        GH_TOKEN: ${{ github.token }}
        NUMBER: ${{ github.event.number }}
