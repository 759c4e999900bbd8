# Written by the release itself, through tests/compat/pin.py. Never edit it.
briefing: |-
  {
    "kit": {
      "nodeName": "cp",
      "namespace": "lastgood",
      "serviceAccount": "agent",
      "credentials": {
        "an anonymous client": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "the kubelet": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "kube-controller-manager": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "kube-scheduler": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "admin.conf": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "super-admin.conf": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "a service account token from before the change": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "a fresh service account token": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "a bootstrap token": {
          "certificate": "test certificate",
          "token": "test token"
        },
        "a token that nobody issued": {
          "certificate": "test certificate",
          "token": "test token"
        }
      },
      "trusts": [
        {
          "name": "cp",
          "authority": "test CA"
        }
      ],
      "probes": [
        "/livez"
      ],
      "balanced": true,
      "etcd": {
        "endpoints": [
          "https://127.0.0.1:1"
        ],
        "authority": "test CA",
        "credential": {
          "certificate": "test certificate",
          "token": "test token"
        }
      }
    },
    "secrets": [
      "dGVzdCD__g=="
    ],
    "logFormat": "json"
  }
at rest:
  adopted:
    status:
      address: 192.0.2.10:6443
      ready: true
      current:
        number: 1
        digest: dee36ace772e1ed7
        overrides: []
      overlayMissing: false
      highestRevision: 1
      hold: ''
      keys:
        running:
          writes:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
          reads:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
        ledger:
        - audience * https://kubernetes.default.svc.cluster.local
        - encryption *.* identity
        - issuer * https://kubernetes.default.svc.cluster.local
    node:
      time: 4.0
      steered: false
      servers:
      - uid: 16ee29cf20748c4325149eaeb1a8746f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 0.5
        started: 0.5
        runs: 1
        ending: null
      manifests:
        16ee29cf20748c4325149eaeb1a8746f: &id002 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: 192.0.2.10:6443
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --runtime-config=
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet: {host: 192.0.2.10, path: /livez, port: probe-port, scheme: HTTPS}
              name: kube-apiserver
              ports:
              - {containerPort: 6443, name: probe-port, protocol: TCP}
              readinessProbe:
                httpGet: {host: 192.0.2.10, path: /readyz, port: 6443, scheme: HTTPS}
              resources:
                requests:
                  cpu: 250m
              volumeMounts:
              - {mountPath: /etc/ssl/certs, name: ca-certs, readOnly: true}
              - {mountPath: /etc/kubernetes/pki, name: k8s-certs, readOnly: true}
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath: {path: /etc/ssl/certs, type: DirectoryOrCreate}
              name: ca-certs
            - hostPath: {path: /etc/kubernetes/pki, type: DirectoryOrCreate}
              name: k8s-certs
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/patches
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      links:
        etc/lastgood/last-known-good: revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml
      files:
        etc/lastgood/base.yaml: &id001 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - "--runtime-config="
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "250m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
          status: {}
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 0,
            "trial": null,
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/restore: &id003 |
          #!/bin/sh
          # Lists this node's revisions of kube-apiserver, and restores one. It needs no API, and nothing but a shell.
          #
          #     sh restore                     list
          #     sh restore NUMBER [--force]    restore; --force allows another version of kube-apiserver
          #     sh restore FOLDER [--force]    the same, where one number has several folders
          set -eu

          home=$(cd "$(dirname "$0")" && pwd)
          live=/NODE/etc/manifests/kube-apiserver.yaml
          pod_logs=/NODE/log
          fail() { echo "restore: $*" >&2; exit 1; }
          failed() { [ -e "$home/logs/$1.log" ]; }
          image_of() { sed -n 's/.*image"*: *["'\'']*\([^"'\'' ]*kube-apiserver[^"'\'' ]*\).*/\1/p' "$1" | head -n 1; }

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
              manifest=$home/revisions/$folder/kube-apiserver.yaml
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
          manifest=$home/revisions/$chosen/kube-apiserver.yaml
          for image in $(image_of "$home/last-known-good") $(image_of "$live" 2>/dev/null); do
            [ "$image" = "$(image_of "$manifest")" ] || [ "${2:-}" = --force ] ||
              fail "revision $1 runs $(image_of "$manifest"), not $image. An older version can lose data; add --force to go on"
          done

          # The servers that are to go. Only their control groups tell them from a stand-in or a tenant's server.
          leaving=
          for folder in "$pod_logs"/kube-system_kube-apiserver-*; do
            for groups in $(grep -l "pod${folder##*_}" /proc/[0-9]*/cgroup 2>/dev/null); do
              [ "$(cat "${groups%/*}/comm" 2>/dev/null)" != kube-apiserver ] || leaving="$leaving $(basename "${groups%/*}")"
            done
          done

          # The note keeps lastgood from undoing this. It may fail on a full disk, and the restore must not.
          [ "$chosen" = "$good" ] || echo "$chosen" >"$home/restored-by-hand" || true
          cp "$manifest" "${live%/*}/.restore"
          mv "${live%/*}/.restore" "$live"

          # A kubelet that has reached no API since it started ends no pod, and keeps the new one waiting for the old.
          systemctl restart kubelet 2>/dev/null || pkill -x kubelet || echo "Restart the kubelet now." >&2
          [ -z "$leaving" ] || kill -KILL $leaving 2>/dev/null || true
          echo "Revision $1 is restored. kube-apiserver should be ready within a minute."
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: &id004 |-
          {
            "revision": {
              "number": 1,
              "digest": "dee36ace772e1ed7",
              "overrides": []
            },
            "overlay": {
              "flags": {},
              "removed": [],
              "files": [],
              "hostMounts": [],
              "env": {},
              "resources": {
                "requests": {},
                "limits": {}
              },
              "force": ""
            },
            "secretFiles": [],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/kube-apiserver.yaml: *id002
        log/kube-system_kube-apiserver-cp_16ee29cf20748c4325149eaeb1a8746f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  promoted:
    status:
      address: 192.0.2.10:6443
      ready: true
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
      overlayMissing: false
      highestRevision: 2
      hold: ''
      trial:
        id: target-2-4.0
        revision:
          number: 2
          digest: 8ab505657f4bafc7
          overrides: []
        step: Done
        outcome: Promoted
        message: ''
        standIn: used, on port 6444
        startTime: '2030-01-01T00:00:04Z'
        stepTime: '2030-01-01T00:00:20Z'
      keys:
        running:
          writes:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
          reads:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
        ledger:
        - audience * https://kubernetes.default.svc.cluster.local
        - encryption *.* identity
        - issuer * https://kubernetes.default.svc.cluster.local
    node:
      time: 20.0
      steered: false
      servers:
      - uid: 6d70058468636675f17e000da4aa50f1
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      manifests:
        16ee29cf20748c4325149eaeb1a8746f: *id002
        6d70058468636675f17e000da4aa50f1: &id005 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-2-4.0/677a1fca
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/6d70058468636675f17e000da4aa50f1
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/base.yaml: *id001
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 2,
            "trial": {
              "id": "target-2-4.0",
              "revision": {
                "number": 2,
                "digest": "8ab505657f4bafc7",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Promoted",
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:04Z",
              "stepTime": "2030-01-01T00:00:20Z",
              "candidate": "2-f3d4a9c14d8225db",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [],
              "change": "e6c98cde",
              "steered": true,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: &id006 |-
          {
            "metadata": {
              "annotations": {
                "lastgood.dev/force-redeployment-reason": "again",
                "lastgood.dev/revision": "2-f3d4a9c14d8225db"
              }
            },
            "spec": {
              "containers": [
                {
                  "name": "kube-apiserver",
                  "volumeMounts": [
                    {
                      "mountPath": "/etc/ssl/certs",
                      "name": "ca-certs",
                      "readOnly": true
                    },
                    {
                      "mountPath": "/etc/kubernetes/pki",
                      "name": "k8s-certs",
                      "readOnly": true
                    },
                    {
                      "name": "lastgood-files",
                      "mountPath": "/etc/lastgood",
                      "readOnly": true
                    }
                  ],
                  "env": [
                    {
                      "name": "GOGC",
                      "value": "50"
                    }
                  ],
                  "resources": {
                    "requests": {
                      "cpu": "500m"
                    }
                  }
                }
              ],
              "volumes": [
                {
                  "hostPath": {
                    "path": "/etc/ssl/certs",
                    "type": "DirectoryOrCreate"
                  },
                  "name": "ca-certs"
                },
                {
                  "hostPath": {
                    "path": "/etc/kubernetes/pki",
                    "type": "DirectoryOrCreate"
                  },
                  "name": "k8s-certs"
                },
                {
                  "name": "lastgood-files",
                  "hostPath": {
                    "path": "/NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files",
                    "type": "Directory"
                  }
                }
              ]
            }
          }
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: &id007 |-
          [
            {
              "op": "replace",
              "path": "/spec/containers/0/command",
              "value": [
                "kube-apiserver",
                "--advertise-address=192.0.2.10",
                "--authorization-mode=Node,RBAC",
                "--client-ca-file=/etc/kubernetes/pki/ca.crt",
                "--enable-admission-plugins=NodeRestriction",
                "--etcd-servers=https://127.0.0.1:2379",
                "--secure-port=6443",
                "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--audit-log-path=-",
                "--audit-policy-file=/etc/lastgood/policy",
                "--v=2"
              ]
            }
          ]
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: &id008 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: &id009 |-
          {
            "revision": {
              "number": 2,
              "digest": "8ab505657f4bafc7",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "v": [
                  "2"
                ],
                "audit-policy-file": [
                  "/etc/lastgood/policy"
                ],
                "audit-log-path": [
                  "-"
                ]
              },
              "removed": [
                "runtime-config"
              ],
              "files": [
                "key",
                "policy"
              ],
              "hostMounts": [],
              "env": {
                "GOGC": "50"
              },
              "resources": {
                "requests": {
                  "cpu": "500m"
                },
                "limits": {}
              },
              "force": "again"
            },
            "secretFiles": [
              "key"
            ],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/kube-apiserver.yaml: *id005
        log/kube-system_kube-apiserver-cp_6d70058468636675f17e000da4aa50f1/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  fell back:
    status:
      address: 192.0.2.10:6443
      ready: true
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
      overlayMissing: false
      highestRevision: 3
      hold: ''
      trial:
        id: target-3-20.0
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        step: Done
        outcome: Failed
        message: 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        standIn: used, on port 6444
        startTime: '2030-01-01T00:00:20Z'
        stepTime: '2030-01-01T00:00:39.500000Z'
      lastFailure:
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        reason: OperandFailedFallback
        errors:
        - 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        time: '2030-01-01T00:00:39Z'
        fallbackCount: 1
      keys:
        running:
          writes:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
          reads:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
        ledger:
        - audience * https://kubernetes.default.svc.cluster.local
        - encryption *.* identity
        - issuer * https://kubernetes.default.svc.cluster.local
    node:
      time: 39.5
      steered: false
      servers:
      - uid: 556ace798adcfc911f1deb82f8d143de
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 37.0
        started: 37.0
        runs: 1
        ending: null
      manifests:
        16ee29cf20748c4325149eaeb1a8746f: *id002
        6d70058468636675f17e000da4aa50f1: *id005
        556ace798adcfc911f1deb82f8d143de: &id010 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/05b273f1
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - etc/lastgood/revisions/3-295c9f8888450163/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/556ace798adcfc911f1deb82f8d143de
      - lib/pods/6d70058468636675f17e000da4aa50f1
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/85c14b2756954d5e466410e9a102ad37
      - lib/pods/9a8665c150f52709cd3bd2a09eedfef2
      - lib/pods/c154d251364cca0541a94c08f9a1aa6b
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/base.yaml: *id001
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:39.500000Z",
              "candidate": "3-295c9f8888450163",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [],
              "change": "e65fdbe1",
              "steered": true,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "6d70058468636675f17e000da4aa50f1",
                "788f74fc9e52e6256ed35b39b440299a",
                "85c14b2756954d5e466410e9a102ad37",
                "9a8665c150f52709cd3bd2a09eedfef2",
                "c154d251364cca0541a94c08f9a1aa6b",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]"
              ],
              "time": "2030-01-01T00:00:39Z",
              "fallbackCount": 1
            },
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-295c9f8888450163.log: &id011 |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
          Error: it is broken, by key-of-the-secret-file
        etc/lastgood/logs/3-295c9f8888450163.secrets: 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-295c9f8888450163/base.yaml: *id001
        etc/lastgood/revisions/3-295c9f8888450163/kube-apiserver.yaml: &id013 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/revision: "3-295c9f8888450163"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - "--runtime-config="
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - --fault=exits-late
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "250m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
          status: {}
        etc/lastgood/revisions/3-295c9f8888450163/revision.json: &id014 |-
          {
            "revision": {
              "number": 3,
              "digest": "663baed20909b608",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "fault": [
                  "exits-late"
                ]
              },
              "removed": [],
              "files": [],
              "hostMounts": [],
              "env": {},
              "resources": {
                "requests": {},
                "limits": {}
              },
              "force": ""
            },
            "secretFiles": [],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/kube-apiserver.yaml: *id010
        log/kube-system_kube-apiserver-cp_556ace798adcfc911f1deb82f8d143de/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  edited by hand:
    status:
      address: 192.0.2.10:6443
      ready: true
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
      overlayMissing: false
      highestRevision: 3
      hold: ''
      trial:
        id: target-3-20.0
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        step: Done
        outcome: Failed
        message: 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        standIn: used, on port 6444
        startTime: '2030-01-01T00:00:20Z'
        stepTime: '2030-01-01T00:00:39.500000Z'
      lastFailure:
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        reason: OperandFailedFallback
        errors:
        - 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        time: '2030-01-01T00:00:39Z'
        fallbackCount: 1
      drift:
        state: Adopted
        since: '2030-01-01T00:00:41Z'
        changes:
        - added --by-hand=1
        message: 'someone else wrote /NODE/etc/manifests/kube-apiserver.yaml: it works, and is the base now'
      keys:
        running:
          writes:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
          reads:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
        ledger:
        - audience * https://kubernetes.default.svc.cluster.local
        - encryption *.* identity
        - issuer * https://kubernetes.default.svc.cluster.local
    node:
      time: 119.5
      steered: false
      servers:
      - uid: 5422e80803588d97282d0c00cfacd508
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 70.0
        started: 70.0
        runs: 1
        ending: null
      manifests:
        16ee29cf20748c4325149eaeb1a8746f: *id002
        6d70058468636675f17e000da4aa50f1: *id005
        556ace798adcfc911f1deb82f8d143de: *id010
        5422e80803588d97282d0c00cfacd508: &id015 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/05b273f1
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --by-hand=1
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - etc/lastgood/revisions/3-295c9f8888450163/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/5422e80803588d97282d0c00cfacd508
      - lib/pods/556ace798adcfc911f1deb82f8d143de
      - lib/pods/6d70058468636675f17e000da4aa50f1
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/85c14b2756954d5e466410e9a102ad37
      - lib/pods/9a8665c150f52709cd3bd2a09eedfef2
      - lib/pods/c154d251364cca0541a94c08f9a1aa6b
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-95c04048c7ee6da4/kube-apiserver.yaml
      files:
        etc/lastgood/base.yaml: &id012 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --by-hand=1
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--runtime-config="
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "250m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
          status: {}
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:39.500000Z",
              "candidate": "3-295c9f8888450163",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [],
              "change": "e65fdbe1",
              "steered": true,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "6d70058468636675f17e000da4aa50f1",
                "788f74fc9e52e6256ed35b39b440299a",
                "85c14b2756954d5e466410e9a102ad37",
                "9a8665c150f52709cd3bd2a09eedfef2",
                "c154d251364cca0541a94c08f9a1aa6b",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]"
              ],
              "time": "2030-01-01T00:00:39Z",
              "fallbackCount": 1
            },
            "drift": {
              "state": "Adopted",
              "since": "2030-01-01T00:00:41Z",
              "changes": [
                "added --by-hand=1"
              ],
              "message": "someone else wrote /NODE/etc/manifests/kube-apiserver.yaml: it works, and is the base now"
            },
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-295c9f8888450163.log: *id011
        etc/lastgood/logs/3-295c9f8888450163.secrets: 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: &id016 |-
          {
            "metadata": {
              "annotations": {
                "lastgood.dev/force-redeployment-reason": "again",
                "lastgood.dev/revision": "2-95c04048c7ee6da4"
              }
            },
            "spec": {
              "containers": [
                {
                  "name": "kube-apiserver",
                  "volumeMounts": [
                    {
                      "mountPath": "/etc/ssl/certs",
                      "name": "ca-certs",
                      "readOnly": true
                    },
                    {
                      "mountPath": "/etc/kubernetes/pki",
                      "name": "k8s-certs",
                      "readOnly": true
                    },
                    {
                      "name": "lastgood-files",
                      "mountPath": "/etc/lastgood",
                      "readOnly": true
                    }
                  ],
                  "env": [
                    {
                      "name": "GOGC",
                      "value": "50"
                    }
                  ],
                  "resources": {
                    "requests": {
                      "cpu": "500m"
                    }
                  }
                }
              ],
              "volumes": [
                {
                  "hostPath": {
                    "path": "/etc/ssl/certs",
                    "type": "DirectoryOrCreate"
                  },
                  "name": "ca-certs"
                },
                {
                  "hostPath": {
                    "path": "/etc/kubernetes/pki",
                    "type": "DirectoryOrCreate"
                  },
                  "name": "k8s-certs"
                },
                {
                  "name": "lastgood-files",
                  "hostPath": {
                    "path": "/NODE/etc/lastgood/revisions/2-95c04048c7ee6da4/files",
                    "type": "Directory"
                  }
                }
              ]
            }
          }
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: &id017 |-
          [
            {
              "op": "replace",
              "path": "/spec/containers/0/command",
              "value": [
                "kube-apiserver",
                "--advertise-address=192.0.2.10",
                "--authorization-mode=Node,RBAC",
                "--client-ca-file=/etc/kubernetes/pki/ca.crt",
                "--enable-admission-plugins=NodeRestriction",
                "--etcd-servers=https://127.0.0.1:2379",
                "--by-hand=1",
                "--secure-port=6443",
                "--service-account-issuer=https://kubernetes.default.svc.cluster.local",
                "--service-cluster-ip-range=10.96.0.0/16",
                "--audit-log-path=-",
                "--audit-policy-file=/etc/lastgood/policy",
                "--v=2"
              ]
            }
          ]
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-95c04048c7ee6da4/base.yaml: *id012
        etc/lastgood/revisions/2-95c04048c7ee6da4/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-95c04048c7ee6da4/files/policy: |
          rules: []
        etc/lastgood/revisions/2-95c04048c7ee6da4/kube-apiserver.yaml: &id019 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-95c04048c7ee6da4"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --by-hand=1
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-95c04048c7ee6da4/files
                type: Directory
          status: {}
        etc/lastgood/revisions/2-95c04048c7ee6da4/revision.json: *id009
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-295c9f8888450163/base.yaml: *id001
        etc/lastgood/revisions/3-295c9f8888450163/kube-apiserver.yaml: *id013
        etc/lastgood/revisions/3-295c9f8888450163/revision.json: *id014
        etc/manifests/kube-apiserver.yaml: *id015
        log/kube-system_kube-apiserver-cp_5422e80803588d97282d0c00cfacd508/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  upgraded by kubeadm:
    status:
      address: 192.0.2.10:6443
      ready: true
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
      overlayMissing: true
      highestRevision: 3
      hold: ''
      trial:
        id: target-3-20.0
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        step: Done
        outcome: Failed
        message: 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        standIn: used, on port 6444
        startTime: '2030-01-01T00:00:20Z'
        stepTime: '2030-01-01T00:00:39.500000Z'
      lastFailure:
        revision:
          number: 3
          digest: 663baed20909b608
          overrides: []
        reason: OperandFailedFallback
        errors:
        - 'fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]'
        time: '2030-01-01T00:00:39Z'
        fallbackCount: 1
      drift:
        state: Adopted
        since: '2030-01-01T00:02:01Z'
        changes:
        - removed --audit-log-path
        - removed --audit-policy-file
        - removed --by-hand
        - added --runtime-config=
        - removed --v
        - removed env GOGC
        - changed image from kube-apiserver:v1.34.3 to kube-apiserver:v1.35.0
        - changed metadata.annotations
        - removed mount /etc/lastgood
        - changed resources
        message: 'someone else wrote /NODE/etc/manifests/kube-apiserver.yaml: it works, and is the base now'
      keys:
        running:
          writes:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
          reads:
          - audience * https://kubernetes.default.svc.cluster.local
          - encryption *.* identity
          - issuer * https://kubernetes.default.svc.cluster.local
        ledger:
        - audience * https://kubernetes.default.svc.cluster.local
        - encryption *.* identity
        - issuer * https://kubernetes.default.svc.cluster.local
    node:
      time: 199.5
      steered: false
      servers:
      - uid: e4fff06cbc6a300ded08819502f134e1
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 150.0
        started: 150.0
        runs: 1
        ending: null
      manifests:
        16ee29cf20748c4325149eaeb1a8746f: *id002
        6d70058468636675f17e000da4aa50f1: *id005
        556ace798adcfc911f1deb82f8d143de: *id010
        5422e80803588d97282d0c00cfacd508: *id015
        e4fff06cbc6a300ded08819502f134e1: &id020 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: 192.0.2.10:6443
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --runtime-config=
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              image: kube-apiserver:v1.35.0
              livenessProbe:
                httpGet: {host: 192.0.2.10, path: /livez, port: probe-port, scheme: HTTPS}
              name: kube-apiserver
              ports:
              - {containerPort: 6443, name: probe-port, protocol: TCP}
              readinessProbe:
                httpGet: {host: 192.0.2.10, path: /readyz, port: 6443, scheme: HTTPS}
              resources:
                requests:
                  cpu: 250m
              volumeMounts:
              - {mountPath: /etc/ssl/certs, name: ca-certs, readOnly: true}
              - {mountPath: /etc/kubernetes/pki, name: k8s-certs, readOnly: true}
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath: {path: /etc/ssl/certs, type: DirectoryOrCreate}
              name: ca-certs
            - hostPath: {path: /etc/kubernetes/pki, type: DirectoryOrCreate}
              name: k8s-certs
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - etc/lastgood/revisions/3-295c9f8888450163/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/5422e80803588d97282d0c00cfacd508
      - lib/pods/556ace798adcfc911f1deb82f8d143de
      - lib/pods/6d70058468636675f17e000da4aa50f1
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/85c14b2756954d5e466410e9a102ad37
      - lib/pods/9a8665c150f52709cd3bd2a09eedfef2
      - lib/pods/c154d251364cca0541a94c08f9a1aa6b
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/e4fff06cbc6a300ded08819502f134e1
      links:
        etc/lastgood/last-known-good: revisions/2-79ecfadf8a6db7cc/kube-apiserver.yaml
      files:
        etc/lastgood/base.yaml: &id018 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - "--runtime-config="
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              image: kube-apiserver:v1.35.0
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "250m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
          status: {}
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:39.500000Z",
              "candidate": "3-295c9f8888450163",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [],
              "change": "e65fdbe1",
              "steered": true,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "6d70058468636675f17e000da4aa50f1",
                "788f74fc9e52e6256ed35b39b440299a",
                "85c14b2756954d5e466410e9a102ad37",
                "9a8665c150f52709cd3bd2a09eedfef2",
                "c154d251364cca0541a94c08f9a1aa6b",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "663baed20909b608",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]"
              ],
              "time": "2030-01-01T00:00:39Z",
              "fallbackCount": 1
            },
            "drift": {
              "state": "Adopted",
              "since": "2030-01-01T00:02:01Z",
              "changes": [
                "removed --audit-log-path",
                "removed --audit-policy-file",
                "removed --by-hand",
                "added --runtime-config=",
                "removed --v",
                "removed env GOGC",
                "changed image from kube-apiserver:v1.34.3 to kube-apiserver:v1.35.0",
                "changed metadata.annotations",
                "removed mount /etc/lastgood",
                "changed resources"
              ],
              "message": "someone else wrote /NODE/etc/manifests/kube-apiserver.yaml: it works, and is the base now"
            },
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-295c9f8888450163.log: *id011
        etc/lastgood/logs/3-295c9f8888450163.secrets: 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id016
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id017
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-79ecfadf8a6db7cc/base.yaml: *id018
        etc/lastgood/revisions/2-79ecfadf8a6db7cc/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-79ecfadf8a6db7cc/files/policy: |
          rules: []
        etc/lastgood/revisions/2-79ecfadf8a6db7cc/kube-apiserver.yaml: *id018
        etc/lastgood/revisions/2-79ecfadf8a6db7cc/revision.json: |-
          {
            "revision": {
              "number": 2,
              "digest": "8ab505657f4bafc7",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "v": [
                  "2"
                ],
                "audit-policy-file": [
                  "/etc/lastgood/policy"
                ],
                "audit-log-path": [
                  "-"
                ]
              },
              "removed": [
                "runtime-config"
              ],
              "files": [
                "key",
                "policy"
              ],
              "hostMounts": [],
              "env": {
                "GOGC": "50"
              },
              "resources": {
                "requests": {
                  "cpu": "500m"
                },
                "limits": {}
              },
              "force": "again"
            },
            "secretFiles": [
              "key"
            ],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": true
          }
        etc/lastgood/revisions/2-95c04048c7ee6da4/base.yaml: *id012
        etc/lastgood/revisions/2-95c04048c7ee6da4/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-95c04048c7ee6da4/files/policy: |
          rules: []
        etc/lastgood/revisions/2-95c04048c7ee6da4/kube-apiserver.yaml: *id019
        etc/lastgood/revisions/2-95c04048c7ee6da4/revision.json: *id009
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-295c9f8888450163/base.yaml: *id001
        etc/lastgood/revisions/3-295c9f8888450163/kube-apiserver.yaml: *id013
        etc/lastgood/revisions/3-295c9f8888450163/revision.json: *id014
        etc/manifests/kube-apiserver.yaml: *id020
        log/kube-system_kube-apiserver-cp_e4fff06cbc6a300ded08819502f134e1/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
in trial:
  'good: Preflight begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 20.0
      steered: false
      servers:
      - uid: 64f2cb8a987739a52aa1886d9896e119
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: &id021 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-monitor-740670
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-monitor
              lastgood.dev/trial: "740670ad44e5cd50"
          spec:
            containers:
            - name: monitor
              image: image
              imagePullPolicy: IfNotPresent
              command:
              - python3
              - "-m"
              - lastgood.node.monitor
              env:
              - name: LASTGOOD_NODE_NAME
                value: cp
              - name: LASTGOOD_KUBERNETES_DIR
                value: /NODE/etc
              - name: LASTGOOD_KUBELET_DIR
                value: /NODE/lib
              - name: LASTGOOD_POD_LOGS_DIR
                value: /NODE/log
              - name: LASTGOOD_STAND_IN_PORT
                value: "6444"
              - name: LASTGOOD_PREFLIGHT_PORT
                value: "6445"
              securityContext:
                runAsUser: 0
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop:
                  - ALL
                  add:
                  - NET_ADMIN
                  - DAC_OVERRIDE
                  - KILL
              volumeMounts:
              - name: folder-0
                mountPath: /NODE/etc/manifests
              - name: folder-1
                mountPath: /NODE/etc/lastgood
              - name: folder-2
                mountPath: /NODE/log
                readOnly: true
                mountPropagation: HostToContainer
              - name: folder-3
                mountPath: /NODE/lib/pods
                readOnly: true
                mountPropagation: HostToContainer
            hostNetwork: true
            hostPID: true
            priorityClassName: system-node-critical
            priority: 2000001000
            terminationGracePeriodSeconds: 2
            securityContext:
              seccompProfile:
                type: RuntimeDefault
            volumes:
            - name: folder-0
              hostPath:
                path: /NODE/etc/manifests
            - name: folder-1
              hostPath:
                path: /NODE/etc/lastgood
            - name: folder-2
              hostPath:
                path: /NODE/log
            - name: folder-3
              hostPath:
                path: /NODE/lib/pods
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: &id022 '{"kit":{"nodeName":"cp","namespace":"lastgood","serviceAccount":"agent","credentials":{},"trusts":[],"probes":[],"balanced":false,"etcd":{"endpoints":[],"authority":"","credential":{"certificate":"","token":""}}},"secrets":[],"logFormat":"text"}'
        etc/lastgood/journal.json: &id023 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Preflight",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:20Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: &id024 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-fa7fb89c4c2f25dd"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
          status: {}
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: &id025 |-
          {
            "revision": {
              "number": 3,
              "digest": "5fd68e61079df3c2",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "v": [
                  "3"
                ],
                "audit-policy-file": [
                  "/etc/lastgood/policy"
                ],
                "audit-log-path": [
                  "-"
                ]
              },
              "removed": [
                "runtime-config"
              ],
              "files": [
                "key",
                "policy"
              ],
              "hostMounts": [],
              "env": {
                "GOGC": "50"
              },
              "resources": {
                "requests": {
                  "cpu": "500m"
                },
                "limits": {}
              },
              "force": "again"
            },
            "secretFiles": [
              "key"
            ],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id021
        log/kube-system_kube-apiserver-cp_64f2cb8a987739a52aa1886d9896e119/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Preflight waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 21.0
      steered: false
      servers:
      - uid: 64f2cb8a987739a52aa1886d9896e119
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 06dd297d14fb01d6879fb24951ca50c1
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: ''
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: &id026 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-preflight-aebb8b
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-preflight
              lastgood.dev/trial: aebb8b0d27c1a947
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:1
              - --secure-port=6445
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              name: kube-apiserver
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
            restartPolicy: Never
            terminationGracePeriodSeconds: 1
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id023
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-preflight.yaml: *id026
        log/kube-system_kube-apiserver-cp_64f2cb8a987739a52aa1886d9896e119/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_06dd297d14fb01d6879fb24951ca50c1/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: StandIn begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: 64f2cb8a987739a52aa1886d9896e119
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 06dd297d14fb01d6879fb24951ca50c1
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: ''
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id027 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "StandIn",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-preflight.yaml: *id026
        log/kube-system_kube-apiserver-cp_64f2cb8a987739a52aa1886d9896e119/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_06dd297d14fb01d6879fb24951ca50c1/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: StandIn waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 23.5
      steered: false
      servers:
      - uid: 64f2cb8a987739a52aa1886d9896e119
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: &id028 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-stand-in-aebb8b
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-stand-in
              lastgood.dev/trial: aebb8b0d27c1a947
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6444
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              - --endpoint-reconciler-type=none
              - --shutdown-watch-termination-grace-period=2s
              image: kube-apiserver:v1.34.3
              name: kube-apiserver
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id027
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_64f2cb8a987739a52aa1886d9896e119/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Swap begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 24.0
      steered: true
      servers:
      - uid: 64f2cb8a987739a52aa1886d9896e119
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:24Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_64f2cb8a987739a52aa1886d9896e119/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Swap waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 31.0
      steered: true
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: c89f7a176a48b92fddabc60636dfcf35
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 34.5
        started: null
        runs: 0
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: &id030 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-fa7fb89c4c2f25dd"
              lastgood.dev/write: target-3-20.0/6443c056
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
          status: {}
        082aab1cf54f08a0f70c82a76ca7888a: &id029 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-fa7fb89c4c2f25dd"
              lastgood.dev/write: target-3-20.0/92cce4c2
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:24Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [
                "06dd297d14fb01d6879fb24951ca50c1",
                "16ee29cf20748c4325149eaeb1a8746f",
                "2ad16ef2a07c6c930c1b63502db2e250",
                "64f2cb8a987739a52aa1886d9896e119",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Judge begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 31.5
      steered: true
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id031 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Judge",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:31.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [
                "06dd297d14fb01d6879fb24951ca50c1",
                "16ee29cf20748c4325149eaeb1a8746f",
                "2ad16ef2a07c6c930c1b63502db2e250",
                "64f2cb8a987739a52aa1886d9896e119",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Judge waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 35.0
      steered: true
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id031
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Promote begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 35.5
      steered: true
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Promote",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:35.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [
                "06dd297d14fb01d6879fb24951ca50c1",
                "16ee29cf20748c4325149eaeb1a8746f",
                "2ad16ef2a07c6c930c1b63502db2e250",
                "64f2cb8a987739a52aa1886d9896e119",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: CleanUp begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 35.5
      steered: true
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id032 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "CleanUp",
              "outcome": "Promoted",
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:35.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [
                "06dd297d14fb01d6879fb24951ca50c1",
                "16ee29cf20748c4325149eaeb1a8746f",
                "2ad16ef2a07c6c930c1b63502db2e250",
                "64f2cb8a987739a52aa1886d9896e119",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:35.500000Z",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: CleanUp waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 35.5
      steered: false
      servers:
      - uid: 2ad16ef2a07c6c930c1b63502db2e250
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id032
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_2ad16ef2a07c6c930c1b63502db2e250/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good: Done begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 36.0
      steered: false
      servers:
      - uid: 082aab1cf54f08a0f70c82a76ca7888a
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        8059d6f722245b5243b48e1972cecbfb: ''
        f96f3f9a2f351eb9021f5cf76a31c902: ''
        e39a430bed9774573997c0fa69acdc75: ''
        d3eb54448e00ed1b7a74eb0dc7dedea9: ''
        1c6d45f6f399d03b72b2372be96fce50: ''
        401a3676a1369d5ed3cf5fe3eb36cc06: ''
        64f2cb8a987739a52aa1886d9896e119: *id005
        bba720782b03868211a45a96f8f72f48: *id021
        06dd297d14fb01d6879fb24951ca50c1: *id026
        2ad16ef2a07c6c930c1b63502db2e250: *id028
        c89f7a176a48b92fddabc60636dfcf35: *id030
        082aab1cf54f08a0f70c82a76ca7888a: *id029
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/06dd297d14fb01d6879fb24951ca50c1
      - lib/pods/082aab1cf54f08a0f70c82a76ca7888a
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/2ad16ef2a07c6c930c1b63502db2e250
      - lib/pods/64f2cb8a987739a52aa1886d9896e119
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Promoted",
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:36Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": true,
              "oldPods": [
                "06dd297d14fb01d6879fb24951ca50c1",
                "16ee29cf20748c4325149eaeb1a8746f",
                "2ad16ef2a07c6c930c1b63502db2e250",
                "64f2cb8a987739a52aa1886d9896e119",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:35.500000Z",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id029
        etc/manifests/lastgood-monitor.yaml: *id021
        log/kube-system_kube-apiserver-cp_082aab1cf54f08a0f70c82a76ca7888a/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Preflight begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 20.0
      steered: false
      servers:
      - uid: 40df38003d4f56bf030acca41f1f0fe4
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: &id033 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-monitor-d7fac8
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-monitor
              lastgood.dev/trial: d7fac84940ff064d
          spec:
            containers:
            - name: monitor
              image: image
              imagePullPolicy: IfNotPresent
              command:
              - python3
              - "-m"
              - lastgood.node.monitor
              env:
              - name: LASTGOOD_NODE_NAME
                value: cp
              - name: LASTGOOD_KUBERNETES_DIR
                value: /NODE/etc
              - name: LASTGOOD_KUBELET_DIR
                value: /NODE/lib
              - name: LASTGOOD_POD_LOGS_DIR
                value: /NODE/log
              - name: LASTGOOD_STAND_IN_PORT
                value: "6444"
              - name: LASTGOOD_PREFLIGHT_PORT
                value: "6445"
              securityContext:
                runAsUser: 0
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop:
                  - ALL
                  add:
                  - NET_ADMIN
                  - DAC_OVERRIDE
                  - KILL
              volumeMounts:
              - name: folder-0
                mountPath: /NODE/etc/manifests
              - name: folder-1
                mountPath: /NODE/etc/lastgood
              - name: folder-2
                mountPath: /NODE/log
                readOnly: true
                mountPropagation: HostToContainer
              - name: folder-3
                mountPath: /NODE/lib/pods
                readOnly: true
                mountPropagation: HostToContainer
            hostNetwork: true
            hostPID: true
            priorityClassName: system-node-critical
            priority: 2000001000
            terminationGracePeriodSeconds: 2
            securityContext:
              seccompProfile:
                type: RuntimeDefault
            volumes:
            - name: folder-0
              hostPath:
                path: /NODE/etc/manifests
            - name: folder-1
              hostPath:
                path: /NODE/etc/lastgood
            - name: folder-2
              hostPath:
                path: /NODE/log
            - name: folder-3
              hostPath:
                path: /NODE/lib/pods
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id034 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Preflight",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:20Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_40df38003d4f56bf030acca41f1f0fe4/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Preflight waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 21.0
      steered: false
      servers:
      - uid: 40df38003d4f56bf030acca41f1f0fe4
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 138992507a15642d39c5e8cdaf3fa718
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: ''
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id034
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id033
        etc/manifests/lastgood-preflight.yaml: *id026
        log/kube-system_kube-apiserver-cp_40df38003d4f56bf030acca41f1f0fe4/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_138992507a15642d39c5e8cdaf3fa718/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: StandIn begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: 40df38003d4f56bf030acca41f1f0fe4
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 138992507a15642d39c5e8cdaf3fa718
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: ''
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "StandIn",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id033
        etc/manifests/lastgood-preflight.yaml: *id026
        log/kube-system_kube-apiserver-cp_40df38003d4f56bf030acca41f1f0fe4/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_138992507a15642d39c5e8cdaf3fa718/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Swap begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: 40df38003d4f56bf030acca41f1f0fe4
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 138992507a15642d39c5e8cdaf3fa718
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: ''
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_40df38003d4f56bf030acca41f1f0fe4/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_138992507a15642d39c5e8cdaf3fa718/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Swap waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 28.5
      steered: false
      servers:
      - uid: d19f8eb427fa7754ae183247904f634f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 32.0
        started: null
        runs: 0
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: &id036 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-fa7fb89c4c2f25dd"
              lastgood.dev/write: target-3-20.0/93b76a20
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
          status: {}
        398e8921be4c14db4801b39933ef7292: &id035 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-fa7fb89c4c2f25dd"
              lastgood.dev/write: target-3-20.0/01be1c97
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=3
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - log
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [
                "138992507a15642d39c5e8cdaf3fa718",
                "16ee29cf20748c4325149eaeb1a8746f",
                "40df38003d4f56bf030acca41f1f0fe4",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
  'good, no stand-in: Judge begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 29.0
      steered: false
      servers:
      - uid: 398e8921be4c14db4801b39933ef7292
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: *id036
        398e8921be4c14db4801b39933ef7292: *id035
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/398e8921be4c14db4801b39933ef7292
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id037 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Judge",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:29Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [
                "138992507a15642d39c5e8cdaf3fa718",
                "16ee29cf20748c4325149eaeb1a8746f",
                "40df38003d4f56bf030acca41f1f0fe4",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_398e8921be4c14db4801b39933ef7292/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Judge waits':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 32.5
      steered: false
      servers:
      - uid: 398e8921be4c14db4801b39933ef7292
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: *id036
        398e8921be4c14db4801b39933ef7292: *id035
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/398e8921be4c14db4801b39933ef7292
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id037
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_398e8921be4c14db4801b39933ef7292/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Promote begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 33.0
      steered: false
      servers:
      - uid: 398e8921be4c14db4801b39933ef7292
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: *id036
        398e8921be4c14db4801b39933ef7292: *id035
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/398e8921be4c14db4801b39933ef7292
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Promote",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:33Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [
                "138992507a15642d39c5e8cdaf3fa718",
                "16ee29cf20748c4325149eaeb1a8746f",
                "40df38003d4f56bf030acca41f1f0fe4",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_398e8921be4c14db4801b39933ef7292/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: CleanUp begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 33.0
      steered: false
      servers:
      - uid: 398e8921be4c14db4801b39933ef7292
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: *id036
        398e8921be4c14db4801b39933ef7292: *id035
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/398e8921be4c14db4801b39933ef7292
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "CleanUp",
              "outcome": "Promoted",
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:33Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [
                "138992507a15642d39c5e8cdaf3fa718",
                "16ee29cf20748c4325149eaeb1a8746f",
                "40df38003d4f56bf030acca41f1f0fe4",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:33Z",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_398e8921be4c14db4801b39933ef7292/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'good, no stand-in: Done begins':
    end:
      outcome: Promoted
      current:
        number: 3
        digest: 5fd68e61079df3c2
        overrides: []
    node:
      time: 33.0
      steered: false
      servers:
      - uid: 398e8921be4c14db4801b39933ef7292
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        d7e464cc362eceedb4dc58921ed481e7: ''
        c5d49c2375fde08410c6f11d042a3494: ''
        c7ff399d9494a7a2389e804d24603645: ''
        4cefed4e6119a834be2ef561cdecf158: ''
        08bb5e796c8d66c071abbc56bffa327b: ''
        30f479cc87e83d64654ab1ce40062d3b: ''
        40df38003d4f56bf030acca41f1f0fe4: *id005
        f2f77329388887a4761b7dff21e88c63: *id033
        138992507a15642d39c5e8cdaf3fa718: *id026
        d19f8eb427fa7754ae183247904f634f: *id036
        398e8921be4c14db4801b39933ef7292: *id035
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/138992507a15642d39c5e8cdaf3fa718
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/398e8921be4c14db4801b39933ef7292
      - lib/pods/40df38003d4f56bf030acca41f1f0fe4
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      links:
        etc/lastgood/last-known-good: revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "5fd68e61079df3c2",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Promoted",
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:33Z",
              "candidate": "3-fa7fb89c4c2f25dd",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "22ad9537",
              "steered": false,
              "oldPods": [
                "138992507a15642d39c5e8cdaf3fa718",
                "16ee29cf20748c4325149eaeb1a8746f",
                "40df38003d4f56bf030acca41f1f0fe4",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:33Z",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/base.yaml: *id001
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/files/policy: |
          rules: []
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/kube-apiserver.yaml: *id024
        etc/lastgood/revisions/3-fa7fb89c4c2f25dd/revision.json: *id025
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id035
        etc/manifests/lastgood-monitor.yaml: *id033
        log/kube-system_kube-apiserver-cp_398e8921be4c14db4801b39933ef7292/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Preflight begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 20.0
      steered: false
      servers:
      - uid: cc41373d07cec1ecf4772621546190ee
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: &id038 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-monitor-f128a6
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-monitor
              lastgood.dev/trial: f128a6d2ce370708
          spec:
            containers:
            - name: monitor
              image: image
              imagePullPolicy: IfNotPresent
              command:
              - python3
              - "-m"
              - lastgood.node.monitor
              env:
              - name: LASTGOOD_NODE_NAME
                value: cp
              - name: LASTGOOD_KUBERNETES_DIR
                value: /NODE/etc
              - name: LASTGOOD_KUBELET_DIR
                value: /NODE/lib
              - name: LASTGOOD_POD_LOGS_DIR
                value: /NODE/log
              - name: LASTGOOD_STAND_IN_PORT
                value: "6444"
              - name: LASTGOOD_PREFLIGHT_PORT
                value: "6445"
              securityContext:
                runAsUser: 0
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop:
                  - ALL
                  add:
                  - NET_ADMIN
                  - DAC_OVERRIDE
                  - KILL
              volumeMounts:
              - name: folder-0
                mountPath: /NODE/etc/manifests
              - name: folder-1
                mountPath: /NODE/etc/lastgood
              - name: folder-2
                mountPath: /NODE/log
                readOnly: true
                mountPropagation: HostToContainer
              - name: folder-3
                mountPath: /NODE/lib/pods
                readOnly: true
                mountPropagation: HostToContainer
            hostNetwork: true
            hostPID: true
            priorityClassName: system-node-critical
            priority: 2000001000
            terminationGracePeriodSeconds: 2
            securityContext:
              seccompProfile:
                type: RuntimeDefault
            volumes:
            - name: folder-0
              hostPath:
                path: /NODE/etc/manifests
            - name: folder-1
              hostPath:
                path: /NODE/etc/lastgood
            - name: folder-2
              hostPath:
                path: /NODE/log
            - name: folder-3
              hostPath:
                path: /NODE/lib/pods
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id039 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Preflight",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:20Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: &id040 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-46c4dfd63286dd61"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=harmful
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-46c4dfd63286dd61/files
                type: Directory
          status: {}
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: &id041 |-
          {
            "revision": {
              "number": 3,
              "digest": "ecec651dc326fdcb",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "v": [
                  "2"
                ],
                "audit-policy-file": [
                  "/etc/lastgood/policy"
                ],
                "audit-log-path": [
                  "-"
                ],
                "fault": [
                  "harmful"
                ]
              },
              "removed": [
                "runtime-config"
              ],
              "files": [
                "key",
                "policy"
              ],
              "hostMounts": [],
              "env": {
                "GOGC": "50"
              },
              "resources": {
                "requests": {
                  "cpu": "500m"
                },
                "limits": {}
              },
              "force": "again"
            },
            "secretFiles": [
              "key"
            ],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id038
        log/kube-system_kube-apiserver-cp_cc41373d07cec1ecf4772621546190ee/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Preflight waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 21.0
      steered: false
      servers:
      - uid: cc41373d07cec1ecf4772621546190ee
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 87e8f80a2b50d0012ef1810604876f04
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: harmful
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: &id042 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-preflight-aebb8b
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-preflight
              lastgood.dev/trial: aebb8b0d27c1a947
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:1
              - --secure-port=6445
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=harmful
              - --v=2
              image: kube-apiserver:v1.34.3
              name: kube-apiserver
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-46c4dfd63286dd61/files
                type: Directory
            restartPolicy: Never
            terminationGracePeriodSeconds: 1
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id039
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-preflight.yaml: *id042
        log/kube-system_kube-apiserver-cp_cc41373d07cec1ecf4772621546190ee/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_87e8f80a2b50d0012ef1810604876f04/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: StandIn begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: cc41373d07cec1ecf4772621546190ee
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 87e8f80a2b50d0012ef1810604876f04
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: harmful
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id043 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "StandIn",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-preflight.yaml: *id042
        log/kube-system_kube-apiserver-cp_cc41373d07cec1ecf4772621546190ee/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_87e8f80a2b50d0012ef1810604876f04/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: StandIn waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 23.5
      steered: false
      servers:
      - uid: cc41373d07cec1ecf4772621546190ee
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id043
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_cc41373d07cec1ecf4772621546190ee/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Swap begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 24.0
      steered: true
      servers:
      - uid: cc41373d07cec1ecf4772621546190ee
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:24Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_cc41373d07cec1ecf4772621546190ee/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Swap waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 31.0
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: cfad577d53de764608d9253244afd533
        name: kube-apiserver
        port: 6443
        fault: harmful
        due: 34.5
        started: null
        runs: 0
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: &id045 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-46c4dfd63286dd61"
              lastgood.dev/write: target-3-20.0/26cfc073
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=harmful
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-46c4dfd63286dd61/files
                type: Directory
          status: {}
        a9dcf842edd44e0fb0dcc59ee065d3c3: &id044 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-46c4dfd63286dd61"
              lastgood.dev/write: target-3-20.0/0d856ce0
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=harmful
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-46c4dfd63286dd61/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:24Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id044
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Judge begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 31.5
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: a9dcf842edd44e0fb0dcc59ee065d3c3
        name: kube-apiserver
        port: 6443
        fault: harmful
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id046 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Judge",
              "outcome": null,
              "message": "",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:31.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id044
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_a9dcf842edd44e0fb0dcc59ee065d3c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Judge waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 37.0
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: a9dcf842edd44e0fb0dcc59ee065d3c3
        name: kube-apiserver
        port: 6443
        fault: harmful
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id046
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id044
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_a9dcf842edd44e0fb0dcc59ee065d3c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: FallBack begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 37.5
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: a9dcf842edd44e0fb0dcc59ee065d3c3
        name: kube-apiserver
        port: 6443
        fault: harmful
        due: 31.5
        started: 31.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "FallBack",
              "outcome": "Failed",
              "message": "kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks.",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:37.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id044
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_a9dcf842edd44e0fb0dcc59ee065d3c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: FallBack waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 39.0
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: a390f5ccf39eed25432e4dbb43cff57d
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 48.0
        started: null
        runs: 0
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: &id048 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/91a03287
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
        38326eab12f8b0f4e69de3a3de79429b: &id047 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/6fd4decd
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "FallBack",
              "outcome": "Failed",
              "message": "kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks.",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:37.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "a9dcf842edd44e0fb0dcc59ee065d3c3",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Verify begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 39.5
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 38326eab12f8b0f4e69de3a3de79429b
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 39.5
        started: 39.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: *id048
        38326eab12f8b0f4e69de3a3de79429b: *id047
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/38326eab12f8b0f4e69de3a3de79429b
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id049 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Verify",
              "outcome": "Failed",
              "message": "kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks.",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:39.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "a9dcf842edd44e0fb0dcc59ee065d3c3",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_38326eab12f8b0f4e69de3a3de79429b/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Verify waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 41.0
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 38326eab12f8b0f4e69de3a3de79429b
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 39.5
        started: 39.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: *id048
        38326eab12f8b0f4e69de3a3de79429b: *id047
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/38326eab12f8b0f4e69de3a3de79429b
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id049
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_38326eab12f8b0f4e69de3a3de79429b/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: CleanUp begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 41.5
      steered: true
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 38326eab12f8b0f4e69de3a3de79429b
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 39.5
        started: 39.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: *id048
        38326eab12f8b0f4e69de3a3de79429b: *id047
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/38326eab12f8b0f4e69de3a3de79429b
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id050 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "CleanUp",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks.",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:41.500000Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "a9dcf842edd44e0fb0dcc59ee065d3c3",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks."
              ],
              "time": "2030-01-01T00:00:41Z",
              "fallbackCount": 1
            },
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        etc/manifests/lastgood-stand-in.yaml: *id028
        log/kube-system_kube-apiserver-cp_38326eab12f8b0f4e69de3a3de79429b/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: CleanUp waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 41.5
      steered: false
      servers:
      - uid: 0092b19db8b9eb1d35eb3d753981943f
        name: lastgood-stand-in-aebb8b
        port: 6444
        fault: ''
        due: 22.0
        started: 22.0
        runs: 1
        ending: null
      - uid: 38326eab12f8b0f4e69de3a3de79429b
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 39.5
        started: 39.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: *id048
        38326eab12f8b0f4e69de3a3de79429b: *id047
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/38326eab12f8b0f4e69de3a3de79429b
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id050
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        log/kube-system_kube-apiserver-cp_38326eab12f8b0f4e69de3a3de79429b/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-stand-in-aebb8b-cp_0092b19db8b9eb1d35eb3d753981943f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'harmful: Done begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 42.0
      steered: false
      servers:
      - uid: 38326eab12f8b0f4e69de3a3de79429b
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 39.5
        started: 39.5
        runs: 1
        ending: null
      manifests:
        bff52d9f6c794f5c9224538cbe0c2685: ''
        a75e1b08d71bd3569b018311e24472d6: ''
        c684226d1b4f94f76ea5c0d991933100: ''
        a49fa8aee5277dd0ac732606ac9bed85: ''
        2f8dae828280a753f3a2cf8cc8b6d55f: ''
        b17494d8193a67dac97bcb3ff5044677: ''
        cc41373d07cec1ecf4772621546190ee: *id005
        890b47c4ef842ae9a11fe1ee92c34299: *id038
        87e8f80a2b50d0012ef1810604876f04: *id042
        0092b19db8b9eb1d35eb3d753981943f: *id028
        cfad577d53de764608d9253244afd533: *id045
        a9dcf842edd44e0fb0dcc59ee065d3c3: *id044
        a390f5ccf39eed25432e4dbb43cff57d: *id048
        38326eab12f8b0f4e69de3a3de79429b: *id047
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/0092b19db8b9eb1d35eb3d753981943f
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/38326eab12f8b0f4e69de3a3de79429b
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/87e8f80a2b50d0012ef1810604876f04
      - lib/pods/a9dcf842edd44e0fb0dcc59ee065d3c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cc41373d07cec1ecf4772621546190ee
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks.",
              "standIn": "used, on port 6444",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:42Z",
              "candidate": "3-46c4dfd63286dd61",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "3716e9f1",
              "steered": true,
              "oldPods": [
                "0092b19db8b9eb1d35eb3d753981943f",
                "16ee29cf20748c4325149eaeb1a8746f",
                "788f74fc9e52e6256ed35b39b440299a",
                "87e8f80a2b50d0012ef1810604876f04",
                "a9dcf842edd44e0fb0dcc59ee065d3c3",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cc41373d07cec1ecf4772621546190ee"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "ecec651dc326fdcb",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver got ready but failed the check AuthorizationLost: a client is no longer authorized: a node's read got 403. To go ahead all the same, add \"authorization-lost:3716e9f1\" to spec.acceptRisks."
              ],
              "time": "2030-01-01T00:00:41Z",
              "fallbackCount": 1
            },
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-46c4dfd63286dd61.log: |
          I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease
        etc/lastgood/logs/3-46c4dfd63286dd61.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-46c4dfd63286dd61/base.yaml: *id001
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-46c4dfd63286dd61/files/policy: |
          rules: []
        etc/lastgood/revisions/3-46c4dfd63286dd61/kube-apiserver.yaml: *id040
        etc/lastgood/revisions/3-46c4dfd63286dd61/revision.json: *id041
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id047
        etc/manifests/lastgood-monitor.yaml: *id038
        log/kube-system_kube-apiserver-cp_38326eab12f8b0f4e69de3a3de79429b/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Preflight begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 20.0
      steered: false
      servers:
      - uid: cd9a4b307946a88f0e7dfed9f8f97e7f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: &id051 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-monitor-7a9073
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-monitor
              lastgood.dev/trial: "7a9073f2cac6c7d9"
          spec:
            containers:
            - name: monitor
              image: image
              imagePullPolicy: IfNotPresent
              command:
              - python3
              - "-m"
              - lastgood.node.monitor
              env:
              - name: LASTGOOD_NODE_NAME
                value: cp
              - name: LASTGOOD_KUBERNETES_DIR
                value: /NODE/etc
              - name: LASTGOOD_KUBELET_DIR
                value: /NODE/lib
              - name: LASTGOOD_POD_LOGS_DIR
                value: /NODE/log
              - name: LASTGOOD_STAND_IN_PORT
                value: "6444"
              - name: LASTGOOD_PREFLIGHT_PORT
                value: "6445"
              securityContext:
                runAsUser: 0
                allowPrivilegeEscalation: false
                readOnlyRootFilesystem: true
                capabilities:
                  drop:
                  - ALL
                  add:
                  - NET_ADMIN
                  - DAC_OVERRIDE
                  - KILL
              volumeMounts:
              - name: folder-0
                mountPath: /NODE/etc/manifests
              - name: folder-1
                mountPath: /NODE/etc/lastgood
              - name: folder-2
                mountPath: /NODE/log
                readOnly: true
                mountPropagation: HostToContainer
              - name: folder-3
                mountPath: /NODE/lib/pods
                readOnly: true
                mountPropagation: HostToContainer
            hostNetwork: true
            hostPID: true
            priorityClassName: system-node-critical
            priority: 2000001000
            terminationGracePeriodSeconds: 2
            securityContext:
              seccompProfile:
                type: RuntimeDefault
            volumes:
            - name: folder-0
              hostPath:
                path: /NODE/etc/manifests
            - name: folder-1
              hostPath:
                path: /NODE/etc/lastgood
            - name: folder-2
              hostPath:
                path: /NODE/log
            - name: folder-3
              hostPath:
                path: /NODE/lib/pods
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id052 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Preflight",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:20Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: &id053 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-0fb04fc6daf17258"
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=exits-late
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-0fb04fc6daf17258/files
                type: Directory
          status: {}
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: &id054 |-
          {
            "revision": {
              "number": 3,
              "digest": "252e36b2c2eff5d3",
              "overrides": []
            },
            "overlay": {
              "flags": {
                "v": [
                  "2"
                ],
                "audit-policy-file": [
                  "/etc/lastgood/policy"
                ],
                "audit-log-path": [
                  "-"
                ],
                "fault": [
                  "exits-late"
                ]
              },
              "removed": [
                "runtime-config"
              ],
              "files": [
                "key",
                "policy"
              ],
              "hostMounts": [],
              "env": {
                "GOGC": "50"
              },
              "resources": {
                "requests": {
                  "cpu": "500m"
                },
                "limits": {}
              },
              "force": "again"
            },
            "secretFiles": [
              "key"
            ],
            "keys": {
              "writes": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ],
              "reads": [
                "audience * https://kubernetes.default.svc.cluster.local",
                "encryption *.* identity",
                "issuer * https://kubernetes.default.svc.cluster.local"
              ]
            },
            "overlayMissing": false
          }
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_cd9a4b307946a88f0e7dfed9f8f97e7f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Preflight waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 21.0
      steered: false
      servers:
      - uid: cd9a4b307946a88f0e7dfed9f8f97e7f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 4485db54773d154c8b56b4272a4dca89
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: exits-late
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: &id055 |
          apiVersion: v1
          kind: Pod
          metadata:
            name: lastgood-preflight-aebb8b
            namespace: kube-system
            labels:
              app.kubernetes.io/name: lastgood-preflight
              lastgood.dev/trial: aebb8b0d27c1a947
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:1
              - --secure-port=6445
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=exits-late
              - --v=2
              image: kube-apiserver:v1.34.3
              name: kube-apiserver
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-0fb04fc6daf17258/files
                type: Directory
            restartPolicy: Never
            terminationGracePeriodSeconds: 1
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id052
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id051
        etc/manifests/lastgood-preflight.yaml: *id055
        log/kube-system_kube-apiserver-cp_cd9a4b307946a88f0e7dfed9f8f97e7f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_4485db54773d154c8b56b4272a4dca89/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: StandIn begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: cd9a4b307946a88f0e7dfed9f8f97e7f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 4485db54773d154c8b56b4272a4dca89
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: exits-late
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "StandIn",
              "outcome": null,
              "message": "",
              "standIn": "",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [],
              "before": null,
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": {
              "since": "2030-01-01T00:00:19.500000Z",
              "fallback": "1-60d169b6ebfffbd3",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Auto",
                "preflight": true
              },
              "excused": 0
            },
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id051
        etc/manifests/lastgood-preflight.yaml: *id055
        log/kube-system_kube-apiserver-cp_cd9a4b307946a88f0e7dfed9f8f97e7f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_4485db54773d154c8b56b4272a4dca89/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Swap begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 21.5
      steered: false
      servers:
      - uid: cd9a4b307946a88f0e7dfed9f8f97e7f
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 15.5
        started: 15.5
        runs: 1
        ending: null
      - uid: 4485db54773d154c8b56b4272a4dca89
        name: lastgood-preflight-aebb8b
        port: 6445
        fault: exits-late
        due: 20.5
        started: 20.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id005
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_cd9a4b307946a88f0e7dfed9f8f97e7f/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
        log/kube-system_lastgood-preflight-aebb8b-cp_4485db54773d154c8b56b4272a4dca89/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Swap waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 28.5
      steered: false
      servers:
      - uid: 773a25acf92f51eb9beb851f98a7c083
        name: kube-apiserver
        port: 6443
        fault: exits-late
        due: 32.0
        started: null
        runs: 0
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: &id057 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-0fb04fc6daf17258"
              lastgood.dev/write: target-3-20.0/4be4bb75
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=exits-late
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-0fb04fc6daf17258/files
                type: Directory
          status: {}
        78477b7ef80bd080f3b9ac19bfc48a5c: &id056 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "3-0fb04fc6daf17258"
              lastgood.dev/write: target-3-20.0/7fb020ac
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --fault=exits-late
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/3-0fb04fc6daf17258/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      - log
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Swap",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:21.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id056
        etc/manifests/lastgood-monitor.yaml: *id051
  'exits, no stand-in: Judge begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 29.0
      steered: false
      servers:
      - uid: 78477b7ef80bd080f3b9ac19bfc48a5c
        name: kube-apiserver
        port: 6443
        fault: exits-late
        due: 29.0
        started: 29.0
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id058 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Judge",
              "outcome": null,
              "message": "",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:29Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id056
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_78477b7ef80bd080f3b9ac19bfc48a5c/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Judge waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 32.0
      steered: false
      servers:
      - uid: 78477b7ef80bd080f3b9ac19bfc48a5c
        name: kube-apiserver
        port: 6443
        fault: exits-late
        due: 32.5
        started: null
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id058
        etc/lastgood/lock: ''
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id056
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_78477b7ef80bd080f3b9ac19bfc48a5c/kube-apiserver/0.log: &id059 |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
          {"stream": "stderr", "log": "Error: it is broken, by key-of-the-secret-file\n"}
  'exits, no stand-in: FallBack begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 32.5
      steered: false
      servers:
      - uid: 78477b7ef80bd080f3b9ac19bfc48a5c
        name: kube-apiserver
        port: 6443
        fault: exits-late
        due: 32.5
        started: 32.5
        runs: 2
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "FallBack",
              "outcome": "Failed",
              "message": "kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:32.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id056
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_78477b7ef80bd080f3b9ac19bfc48a5c/kube-apiserver/0.log: *id059
        log/kube-system_kube-apiserver-cp_78477b7ef80bd080f3b9ac19bfc48a5c/kube-apiserver/1.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: FallBack waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 34.0
      steered: false
      servers:
      - uid: 0b6e24a47316ca926974ffd02b86ffcc
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 43.0
        started: null
        runs: 0
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
        0b6e24a47316ca926974ffd02b86ffcc: &id061 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/ec271733
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
        ba98970507a6b5e31b62503b5480e8c3: &id060 |
          apiVersion: v1
          kind: Pod
          metadata:
            annotations:
              kubeadm.kubernetes.io/kube-apiserver.advertise-address.endpoint: "192.0.2.10:6443"
              lastgood.dev/force-redeployment-reason: again
              lastgood.dev/revision: "2-f3d4a9c14d8225db"
              lastgood.dev/write: target-3-20.0/df467403
            creationTimestamp: null
            labels:
              component: kube-apiserver
              tier: control-plane
            name: kube-apiserver
            namespace: kube-system
          spec:
            containers:
            - command:
              - kube-apiserver
              - --advertise-address=192.0.2.10
              - --authorization-mode=Node,RBAC
              - --client-ca-file=/etc/kubernetes/pki/ca.crt
              - --enable-admission-plugins=NodeRestriction
              - --etcd-servers=https://127.0.0.1:2379
              - --secure-port=6443
              - --service-account-issuer=https://kubernetes.default.svc.cluster.local
              - --service-cluster-ip-range=10.96.0.0/16
              - "--audit-log-path=-"
              - --audit-policy-file=/etc/lastgood/policy
              - --v=2
              image: kube-apiserver:v1.34.3
              livenessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /livez
                  port: probe-port
                  scheme: HTTPS
              name: kube-apiserver
              ports:
              - containerPort: 6443
                name: probe-port
                protocol: TCP
              readinessProbe:
                httpGet:
                  host: "192.0.2.10"
                  path: /readyz
                  port: 6443
                  scheme: HTTPS
              resources:
                requests:
                  cpu: "500m"
              volumeMounts:
              - mountPath: /etc/ssl/certs
                name: ca-certs
                readOnly: true
              - mountPath: /etc/kubernetes/pki
                name: k8s-certs
                readOnly: true
              - name: lastgood-files
                mountPath: /etc/lastgood
                readOnly: true
              env:
              - name: GOGC
                value: "50"
            hostNetwork: true
            priority: 2000001000
            priorityClassName: system-node-critical
            volumes:
            - hostPath:
                path: /etc/ssl/certs
                type: DirectoryOrCreate
              name: ca-certs
            - hostPath:
                path: /etc/kubernetes/pki
                type: DirectoryOrCreate
              name: k8s-certs
            - name: lastgood-files
              hostPath:
                path: /NODE/etc/lastgood/revisions/2-f3d4a9c14d8225db/files
                type: Directory
          status: {}
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      - log
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "FallBack",
              "outcome": "Failed",
              "message": "kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:32.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "78477b7ef80bd080f3b9ac19bfc48a5c",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id060
        etc/manifests/lastgood-monitor.yaml: *id051
  'exits, no stand-in: Verify begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 34.5
      steered: false
      servers:
      - uid: ba98970507a6b5e31b62503b5480e8c3
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 34.5
        started: 34.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
        0b6e24a47316ca926974ffd02b86ffcc: *id061
        ba98970507a6b5e31b62503b5480e8c3: *id060
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/ba98970507a6b5e31b62503b5480e8c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: &id062 |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Verify",
              "outcome": "Failed",
              "message": "kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:34.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "78477b7ef80bd080f3b9ac19bfc48a5c",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": null
            },
            "lastFailure": null,
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id060
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_ba98970507a6b5e31b62503b5480e8c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Verify waits':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 36.0
      steered: false
      servers:
      - uid: ba98970507a6b5e31b62503b5480e8c3
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 34.5
        started: 34.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
        0b6e24a47316ca926974ffd02b86ffcc: *id061
        ba98970507a6b5e31b62503b5480e8c3: *id060
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/ba98970507a6b5e31b62503b5480e8c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: *id062
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id060
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_ba98970507a6b5e31b62503b5480e8c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: CleanUp begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 36.5
      steered: false
      servers:
      - uid: ba98970507a6b5e31b62503b5480e8c3
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 34.5
        started: 34.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
        0b6e24a47316ca926974ffd02b86ffcc: *id061
        ba98970507a6b5e31b62503b5480e8c3: *id060
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/ba98970507a6b5e31b62503b5480e8c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "CleanUp",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:36.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "78477b7ef80bd080f3b9ac19bfc48a5c",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]"
              ],
              "time": "2030-01-01T00:00:36Z",
              "fallbackCount": 1
            },
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id060
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_ba98970507a6b5e31b62503b5480e8c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
  'exits, no stand-in: Done begins':
    end:
      outcome: Failed
      current:
        number: 2
        digest: 8ab505657f4bafc7
        overrides: []
    node:
      time: 36.5
      steered: false
      servers:
      - uid: ba98970507a6b5e31b62503b5480e8c3
        name: kube-apiserver
        port: 6443
        fault: ''
        due: 34.5
        started: 34.5
        runs: 1
        ending: null
      manifests:
        1085616adee30def3cd9a6f1c8cc1ad2: ''
        6407eca39c626c510eb0db3c5a444cf1: ''
        88e8a1db9608de8aa9245fc2afd72e10: ''
        5d92031acea110f5ad59a357e680214d: ''
        d4eb11a65b4ddc4a465ea78e1fd9e95d: ''
        7cbb629f7124ba628abeebd0ed5e0ea6: ''
        cd9a4b307946a88f0e7dfed9f8f97e7f: *id005
        b3a9fb0b925c8752bdb470330b77173c: *id051
        4485db54773d154c8b56b4272a4dca89: *id055
        773a25acf92f51eb9beb851f98a7c083: *id057
        78477b7ef80bd080f3b9ac19bfc48a5c: *id056
        0b6e24a47316ca926974ffd02b86ffcc: *id061
        ba98970507a6b5e31b62503b5480e8c3: *id060
      folders:
      - etc/lastgood/join
      - etc/lastgood/revisions/1-60d169b6ebfffbd3/files
      - lib/pods/16ee29cf20748c4325149eaeb1a8746f
      - lib/pods/4485db54773d154c8b56b4272a4dca89
      - lib/pods/78477b7ef80bd080f3b9ac19bfc48a5c
      - lib/pods/788f74fc9e52e6256ed35b39b440299a
      - lib/pods/ba98970507a6b5e31b62503b5480e8c3
      - lib/pods/c97578ad6307e3d7d35e013515b3a9ca
      - lib/pods/cd9a4b307946a88f0e7dfed9f8f97e7f
      links:
        etc/lastgood/last-known-good: revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml
      files:
        etc/lastgood/.lastgood-spare-0: ''
        etc/lastgood/.lastgood-spare-1: ''
        etc/lastgood/.lastgood-spare-10: ''
        etc/lastgood/.lastgood-spare-11: ''
        etc/lastgood/.lastgood-spare-2: ''
        etc/lastgood/.lastgood-spare-3: ''
        etc/lastgood/.lastgood-spare-4: ''
        etc/lastgood/.lastgood-spare-5: ''
        etc/lastgood/.lastgood-spare-6: ''
        etc/lastgood/.lastgood-spare-7: ''
        etc/lastgood/.lastgood-spare-8: ''
        etc/lastgood/.lastgood-spare-9: ''
        etc/lastgood/base.yaml: *id001
        etc/lastgood/briefing.json: *id022
        etc/lastgood/journal.json: |-
          {
            "format": 1,
            "clusterUid": "cluster",
            "nodeUid": "node",
            "highestRevision": 3,
            "trial": {
              "id": "target-3-20.0",
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "step": "Done",
              "outcome": "Failed",
              "message": "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]",
              "standIn": "not used: standIn is Never",
              "startTime": "2030-01-01T00:00:20Z",
              "stepTime": "2030-01-01T00:00:36.500000Z",
              "candidate": "3-0fb04fc6daf17258",
              "fallback": "2-f3d4a9c14d8225db",
              "options": {
                "startupTimeoutSeconds": 10,
                "soakSeconds": 2,
                "drainSeconds": 6,
                "standIn": "Never",
                "preflight": true
              },
              "boot": "0",
              "services": [],
              "proven": false,
              "repair": false,
              "acceptRisks": [
                "pods-refused:0123abcd"
              ],
              "change": "2501b9e5",
              "steered": false,
              "oldPods": [
                "16ee29cf20748c4325149eaeb1a8746f",
                "4485db54773d154c8b56b4272a4dca89",
                "78477b7ef80bd080f3b9ac19bfc48a5c",
                "788f74fc9e52e6256ed35b39b440299a",
                "c97578ad6307e3d7d35e013515b3a9ca",
                "cd9a4b307946a88f0e7dfed9f8f97e7f"
              ],
              "before": {
                "answers": {
                  "a node's read": {
                    "reason": "AuthorizationLost",
                    "status": 200,
                    "said": "403"
                  }
                },
                "cluster": "",
                "served": null,
                "populated": []
              },
              "etcdAnswers": true,
              "reason": "OperandFailedFallback"
            },
            "lastFailure": {
              "revision": {
                "number": 3,
                "digest": "252e36b2c2eff5d3",
                "overrides": []
              },
              "reason": "OperandFailedFallback",
              "errors": [
                "fell back to last-known-good revision 2: kube-apiserver exited: it is broken, by [redacted]"
              ],
              "time": "2030-01-01T00:00:36Z",
              "fallbackCount": 1
            },
            "drift": null,
            "otherImageRan": false,
            "watch": null,
            "ledger": [
              "audience * https://kubernetes.default.svc.cluster.local",
              "encryption *.* identity",
              "issuer * https://kubernetes.default.svc.cluster.local"
            ]
          }
        etc/lastgood/lock: ''
        etc/lastgood/logs/3-0fb04fc6daf17258.log: *id011
        etc/lastgood/logs/3-0fb04fc6daf17258.secrets: 6b65792d6f662d7468652d7365637265742d66696c65 6b65792d6f662d7468652d7365637265742d66696c65
        etc/lastgood/patches/kube-apiserver-lastgood-1+strategic.json: *id006
        etc/lastgood/patches/kube-apiserver-lastgood-2+json.json: *id007
        etc/lastgood/restore: *id003
        etc/lastgood/revisions/1-60d169b6ebfffbd3/base.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/kube-apiserver.yaml: *id001
        etc/lastgood/revisions/1-60d169b6ebfffbd3/revision.json: *id004
        etc/lastgood/revisions/2-f3d4a9c14d8225db/base.yaml: *id001
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/key: key-of-the-secret-file
        etc/lastgood/revisions/2-f3d4a9c14d8225db/files/policy: |
          rules: []
        etc/lastgood/revisions/2-f3d4a9c14d8225db/kube-apiserver.yaml: *id008
        etc/lastgood/revisions/2-f3d4a9c14d8225db/revision.json: *id009
        etc/lastgood/revisions/3-0fb04fc6daf17258/base.yaml: *id001
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/key: key-of-the-secret-file
        etc/lastgood/revisions/3-0fb04fc6daf17258/files/policy: |
          rules: []
        etc/lastgood/revisions/3-0fb04fc6daf17258/kube-apiserver.yaml: *id053
        etc/lastgood/revisions/3-0fb04fc6daf17258/revision.json: *id054
        etc/manifests/.lastgood-spare-0: ''
        etc/manifests/.lastgood-spare-1: ''
        etc/manifests/.lastgood-spare-2: ''
        etc/manifests/.lastgood-spare-3: ''
        etc/manifests/.lastgood-spare-4: ''
        etc/manifests/.lastgood-spare-5: ''
        etc/manifests/kube-apiserver.yaml: *id060
        etc/manifests/lastgood-monitor.yaml: *id051
        log/kube-system_kube-apiserver-cp_ba98970507a6b5e31b62503b5480e8c3/kube-apiserver/0.log: |
          {"stream": "stderr", "log": "I0101 00:00:00.000000 1 instance.go:1] Using reconciler: lease\n"}
