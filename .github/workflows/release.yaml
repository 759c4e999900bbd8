name: Release
on:
  push:
    tags: ["v*"]
permissions:
  contents: write
  packages: write
jobs:
  publish:
    runs-on: ubuntu-24.04
    timeout-minutes: 90
    steps:
    - uses: actions/checkout@v4
    - uses: actions/setup-python@v5
      with:
        python-version: "3.11"
    - uses: docker/setup-qemu-action@v3
    - uses: docker/setup-buildx-action@v3
    - uses: docker/login-action@v3
      with:
        registry: ghcr.io
        username: ${{ github.actor }}
        password: ${{ github.token }}
    - name: Build the files, and push the image
      run: |
        make venv
        .venv/bin/python -m tools.release --push --tag "$GITHUB_REF_NAME" --image "ghcr.io/${GITHUB_REPOSITORY,,}" \
          --downloads "$GITHUB_SERVER_URL/$GITHUB_REPOSITORY/releases/download/$GITHUB_REF_NAME"
    - name: Publish the files
      run: gh release create "$GITHUB_REF_NAME" "dist/$GITHUB_REF_NAME"/* --verify-tag --generate-notes
      env:
        GH_TOKEN: ${{ github.token }}
