#!/bin/sh
# Installs the Debian package of each named program that is missing: `install.sh jq ps:procps`.
# Of `this,that` either will do, and the first that apt knows is installed.
set -eu
missing=""
for program in "$@"; do
  names=${program%:*} package=${program#*:}
  { command -v "${names%,*}" || command -v "${names#*,}"; } >/dev/null || missing="$missing $package"
done
[ -n "$missing" ] || exit 0
if [ "$(id -u)" != 0 ] || ! command -v apt-get >/dev/null; then
  echo "Some of the checks need:$missing. Install with your package manager." >&2
  exit 1
fi
echo "Installing$missing ..."
apt-get update -qq
packages=""
for either in $missing; do
  if apt-cache show "${either%,*}" >/dev/null 2>&1; then known=${either%,*}; else known=${either#*,}; fi
  packages="$packages $known"
done
# shellcheck disable=SC2086
DEBIAN_FRONTEND=noninteractive apt-get install -y -qq --no-install-recommends $packages >/dev/null
