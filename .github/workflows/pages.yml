# Publishes the citation site. Copy it into your project, and set Settings > Pages > Source to "GitHub Actions".
name: Citation site

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  publish:
    runs-on: ubuntu-latest
    permissions:
      contents: read
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deploy.outputs.page_url }}
    steps:
      - uses: actions/checkout@v4
        with:
          # Diffs take the accepted words from history.
          fetch-depth: 0
          persist-credentials: false
      - uses: actions/setup-python@v5
        with:
          python-version: "3.12"
      # In your project, install from Cite2Site's Git URL: "cite2site[site] @ git+URL".
      - run: pip install ".[site]"
      - run: |
          c2s export --out "$RUNNER_TEMP/citations"
          mkdocs build --strict --config-file "$RUNNER_TEMP/citations/mkdocs.yml"
      - uses: actions/upload-pages-artifact@v3
        with:
          path: ${{ runner.temp }}/citations/site
      - id: deploy
        uses: actions/deploy-pages@v4
