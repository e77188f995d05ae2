#!/usr/bin/env bash
# Runs the hydrodynamics example on its own settings, shrunk, and on faulty ones. Usage: hydro_command_test.sh HYDRO CONFIG
set -euo pipefail
hydro=$1 config=$2
cd "$(mktemp -d)"
trap 'rm -rf "$PWD"' EXIT

error_below() { tail -1 | awk -v most="$1" '{ print; exit !(NF == 5 && $5 < most) }'; }

refuses() {
  local message=$1 status=0
  shift
  "$hydro" "$@" 2>errors || status=$?
  cat errors
  ((status == 2)) && grep -qF -- "$message" errors
}

sed 's/200, 200/50, 50/; s/0.05, 0.05/0.2, 0.2/' "$config/gubser.yaml" >gubser.yaml
"$hydro" gubser.yaml final.csv | error_below 2e-2
(($(wc -l <final.csv) == 50 * 50 + 1))

sed 's/flow: fireball/flow: bjorken/; s/64, 64, 32/1, 1, 1/; s/$/\r/' "$config/fireball.yaml" >bjorken.yaml
"$hydro" bjorken.yaml | error_below 1e-4

refuses "exists already" gubser.yaml final.csv
refuses "no such file" absent.yaml
OCL_ICD_VENDORS=$PWD refuses "no OpenCL device was found" gubser.yaml
sed 's/spacing/spacign/' gubser.yaml >bad.yaml
refuses "bad.yaml:6: unknown key 'spacign'; did you mean 'spacing'?" bad.yaml
sed 's/every: 0.25/every: 0,25/' gubser.yaml >bad.yaml
refuses "not '0,25'" bad.yaml
sed 's/50, 50, 1/30000, 30000, 30000/' gubser.yaml >bad.yaml
refuses "out of memory" bad.yaml
