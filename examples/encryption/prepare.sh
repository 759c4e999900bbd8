#!/bin/sh
# Make two keys, and write the encryption configuration of each step into a new folder.
# Run it once, and copy the folder to /root/encryption on every control-plane node: all need the same keys.
set -eu
umask 077
folder=${1:?usage: prepare.sh NEW-FOLDER}
mkdir "$folder"  # fails if it exists, so that no key is ever overwritten

key1="{name: key1, secret: \"$(head -c 32 /dev/urandom | base64)\"}"
key2="{name: key2, secret: \"$(head -c 32 /dev/urandom | base64)\"}"

# The first provider writes, with its first key. All of them read.
step() {
  file="$folder/$1.yaml"
  shift
  cat >"$file" <<END
apiVersion: apiserver.config.k8s.io/v1
kind: EncryptionConfiguration
resources:
- resources: [secrets]
  providers:
END
  printf '  - %s\n' "$@" >>"$file"
}

step 1-add-key             "identity: {}" "secretbox: {keys: [$key1]}"
step 2-write-with-key      "secretbox: {keys: [$key1]}" "identity: {}"
step 3-retire-plain-text   "secretbox: {keys: [$key1]}"
step 4-add-next-key        "secretbox: {keys: [$key1, $key2]}"
step 5-write-with-next-key "secretbox: {keys: [$key2, $key1]}"
step 6-retire-first-key    "secretbox: {keys: [$key2]}"
