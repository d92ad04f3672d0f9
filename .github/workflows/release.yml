# Checks, versions every package, writes the changelog, publishes to npm, and only then pushes the tag.
name: Release

on:
  workflow_dispatch:
    inputs:
      bump:
        description: The part of the version to raise
        type: choice
        options: [patch, minor, major]

concurrency: release

permissions:
  contents: read

env:
  ONNXRUNTIME_NODE_INSTALL: skip

jobs:
  # These install unlocked packages, so they run apart from the job that may publish.
  check:
    if: github.ref == 'refs/heads/main'
    runs-on: ubuntu-latest
    steps:
      - uses: actions/checkout@v7
      - uses: actions/setup-node@v7
        with:
          node-version: 26
      - uses: mamba-org/setup-micromamba@v3
      - run: npm ci
      - run: npm test
      - run: npm run release-checks

  publish:
    needs: check
    runs-on: ubuntu-latest
    permissions:
      contents: write
      # npm's trusted publishing takes this job's identity in place of a stored token.
      id-token: write
    steps:
      - uses: actions/checkout@v7
        with:
          fetch-depth: 0
      - uses: actions/setup-node@v7
        with:
          node-version: 26
          package-manager-cache: false
      - run: npm ci
      - name: Version, write the changelog and tag
        env:
          BUMP: ${{ inputs.bump }}
        run: |
          git config user.name 'github-actions[bot]'
          git config user.email '41898282+github-actions[bot]@users.noreply.github.com'
          npx nx release "$BUMP" --skip-publish
      # Provenance needs each package to name the repository that built it, and npm resolves the READMEs' links by it.
      - name: Name the repository
        run: |
          for folder in packages/* apps/*; do
            npm pkg set --workspace "$folder" repository.type=git "repository.directory=$folder" \
              "repository.url=git+$GITHUB_SERVER_URL/$GITHUB_REPOSITORY.git"
          done
      - run: npx nx release publish
      - name: Push the version and its tag
        run: git push --atomic --follow-tags
