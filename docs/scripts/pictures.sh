#!/bin/sh
# Remakes docs/pictures from the real program, on built-in data. Run it from the top of the checkout.
# It needs tmux, Pillow and the DejaVu fonts (Debian: tmux python3-pil fonts-dejavu-core).
set -eu
scratch=$(mktemp -d)
trap 'rm -rf "$scratch"' EXIT
go build -o "$scratch/clutterlab" .
export XDG_STATE_HOME="$scratch"
out=docs/pictures
mkdir -p $out

screen() { # NAME SIZE KEYS ARGUMENTS...
  name=$1 size=$2 keys=$3
  shift 3
  docs/scripts/screenshot --size "$size" --keys "$keys" --wait 3 "$out/$name.png" -- "$scratch/clutterlab" "$@"
}
screen roc 120x40 '' --set clutter.true.sigma=0.6
screen templates 120x40 3 --set h1.template=builtin:tank
screen tcrnet 120x40 4
screen lesson 80x24 '6 Down Down Enter'

"$scratch/clutterlab" roc builtin:norms --out $out/norms.png >/dev/null
"$scratch/clutterlab" signatures builtin:tank --out $out/tank.png >/dev/null
"$scratch/clutterlab" roc builtin:occlusion --out $out/occlusion.png >/dev/null
