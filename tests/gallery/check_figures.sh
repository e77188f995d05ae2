#!/usr/bin/env bash
# Runs a program and checks the last "NAME = value" that it prints for each name.
# Usage: check_figures.sh PROGRAM NAME TRUTH TOLERANCE [NAME TRUTH TOLERANCE]...
set -euo pipefail
output=$("$1")
echo "$output"
shift

while (($# > 0)); do
  # The pattern takes only digits, so a NaN or a missing figure fails here.
  value=$(grep -oE "\\b$1 = [^[:space:]]+" <<<"$output" | tail -1 | grep -oE ' -?[0-9][-+.e0-9]*$')
  awk -v name="$1" -v value="$value" -v truth="$2" -v most="$3" 'BEGIN {
    printf "%s is off by %.2g; the limit is %g\n", name, value - truth, most
    exit !(value - truth <= most && truth - value <= most)
  }'
  shift 3
done
