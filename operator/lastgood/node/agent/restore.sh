#!/bin/sh
# Lists this node's revisions, and restores one. It needs no API, and nothing but a shell.
#
#     sh restore                     list
#     sh restore NUMBER [--force]    restore; --force allows another version of the program
#     sh restore FOLDER [--force]    the same, where one number has several folders
set -eu

home=$(cd "$(dirname "$0")" && pwd)
program=@PROGRAM@
live=@LIVE@
pod_logs=@POD_LOGS@
fail() { echo "restore: $*" >&2; exit 1; }
failed() { [ -e "$home/logs/$1.log" ]; }
image_of() { sed -n 's/.*image"*: *["'\'']*\([^"'\'' ]*'"$program"'[^"'\'' ]*\).*/\1/p' "$1" | head -n 1; }
emulation_of() { sed -n 's/.*lastgood.dev\/emulation"*: *["'\'']*\([0-9.]*\).*/ emulating \1/p' "$1" | head -n 1; }
version_of() { echo "$(image_of "$1")$(emulation_of "$1")"; }

[ -r "$home/revisions" ] || fail "cannot read $home/revisions; run this as root"
good=$(basename "$(dirname "$(readlink "$home/last-known-good")")")
folders=$(ls -tr "$home/revisions" | sort -s -n)

if [ $# -eq 0 ]; then
  row() { printf '%-9s %-17s %-16s %-40s %s\n' "$@"; }
  row REVISION STAGED STATE IMAGE FOLDER
  for folder in $folders; do
    state=-
    [ "$folder" != "$good" ] || state=last-known-good
    ! failed "$folder" || state=failed
    manifest=$home/revisions/$folder/$program.yaml
    row "${folder%%-*}" "$(date -r "$manifest" '+%F %R')" "$state" "$(image_of "$manifest")" "$folder"
  done
  exit
fi

# A new base renders a number anew. Of those folders, take the last known good one or else the newest; and
# one that failed only if all did.
chosen=
for folder in $folders $good; do
  [ "${folder%%-*}" = "$1" ] || [ "$folder" = "$1" ] || continue
  if [ -z "$chosen" ] || failed "$chosen" || ! failed "$folder"; then chosen=$folder; fi
done
[ -n "$chosen" ] || fail "there is no revision $1 on this node; run this without arguments for the list"
manifest=$home/revisions/$chosen/$program.yaml
for running in "$home/last-known-good" "$live"; do
  version=$(version_of "$running" 2>/dev/null)
  [ -z "$version" ] || [ "$version" = "$(version_of "$manifest")" ] || [ "${2:-}" = --force ] ||
    fail "revision $1 runs $(version_of "$manifest"), not $version. An older version can lose data; add --force to go on"
done

# The servers that are to go. Only their control groups tell them from a stand-in or a tenant's server.
leaving=
for folder in "$pod_logs"/kube-system_"$program"-*; do
  for groups in $(grep -l "pod${folder##*_}" /proc/[0-9]*/cgroup 2>/dev/null); do
    [ "$(cat "${groups%/*}/comm" 2>/dev/null)" != "$(printf %.15s "$program")" ] || leaving="$leaving $(basename "${groups%/*}")"
  done
done

# The note keeps lastgood from undoing this. It may fail on a full disk, and the restore must not.
[ "$chosen" = "$good" ] || echo "$chosen" >"$home/restored-by-hand" || true
cp "$manifest" "${live%/*}/.restore"
mv "${live%/*}/.restore" "$live"

# A kubelet that has reached no API since it started ends no pod, and keeps the new one waiting for the old.
systemctl restart kubelet 2>/dev/null || pkill -x kubelet || echo "Restart the kubelet now." >&2
[ -z "$leaving" ] || kill -KILL $leaving 2>/dev/null || true
echo "Revision $1 is restored. $program should be ready within a minute."
