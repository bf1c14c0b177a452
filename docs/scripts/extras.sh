#!/bin/sh
# Writes the manual page and the shells' completions into a folder, for a release.
set -eu
mkdir -p "$1"
go run . manual --roff | gzip -9n >"$1/clutterlab.1.gz"
for shell in bash zsh fish; do
  go run . completion "$shell" >"$1/clutterlab.$shell"
done
