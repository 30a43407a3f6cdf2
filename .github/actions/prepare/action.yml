name: Prepare
description: Python and micromamba, with the caches of packages, the core's build and the models.

runs:
  using: composite
  steps:
    - uses: actions/setup-python@v6
      with:
        python-version: "3.11"
    # For buf, Temporal and the other programs that the checks take from conda-forge.
    - uses: mamba-org/setup-micromamba@v2
    - uses: Swatinem/rust-cache@v2
      with:
        workspaces: retrieval_core
    - uses: actions/cache@v4
      with:
        path: |
          ~/.cache/everwhen
          ~/.cache/go-build
          ~/.cache/uv
        key: ${{ github.job }}-${{ hashFiles('services/everwhen/models/*.py', 'services/everwhen/understanding/judge/weights/*', 'requirements.txt', 'examples/go/go.sum') }}
