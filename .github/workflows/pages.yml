name: Pages

on:
  push:
    branches: [main]
  workflow_dispatch:

permissions:
  contents: read

concurrency:
  group: pages

jobs:
  build:
    runs-on: ubuntu-latest
    timeout-minutes: 20
    steps:
      - uses: actions/checkout@v6
        with:
          persist-credentials: false
      - uses: actions/setup-python@v6
        with:
          python-version-file: .python-version
      - name: Install the CPU build of torch
        if: vars.TORCH_INDEX_URL != ''
        env:
          TORCH_INDEX_URL: ${{ vars.TORCH_INDEX_URL }}
        run: pip install torch --index-url "$TORCH_INDEX_URL"
      - run: pip install -e .
      - run: python bench.py verify
      - run: python bench.py report
      - uses: actions/upload-pages-artifact@v4
        with:
          path: runs/report

  deploy:
    needs: build
    runs-on: ubuntu-latest
    permissions:
      pages: write
      id-token: write
    environment:
      name: github-pages
      url: ${{ steps.deployment.outputs.page_url }}
    steps:
      - id: deployment
        uses: actions/deploy-pages@v4
