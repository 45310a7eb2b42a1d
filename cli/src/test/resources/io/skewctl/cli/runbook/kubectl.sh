#!/usr/bin/env bash
# A cluster in the files "nodes", "pods", "deployments", "claims", "machines" and "pool" of the working directory, in
# the rows that a runbook asks for.
# "fields" has a Machine's name and a further field that it has, on each line.
# Every write is logged to "writes".
#   LANDS     the replacement's node; empty leaves it Pending
#   READY     its Ready condition
#   REFUSALS  how many evictions get REFUSAL first
#   LAUNCH    what comes of a NodeClaim: a Ready node (True), an unready one (False) or its deletion (none)
#   VANISH    the replacement is missing the first time that it is asked for by name
#   CONTEXT   the name of the current context
#   IN_POD    there is no kubeconfig, and so no server for a request with a time-out
#   SIGNAL    is sent to the runbook in place of an eviction, or after a restart
#   EARLIER   the annotation that an earlier plan's restart gave the pods
#   THEN      a command that changes the cluster after each eviction
#   SCALE     a pool refuses to be scaled (refused), or is slow to delete its Machine (slow)
set -u
words=() name='' namespace='' node='' patch='' selector='' columns=''
for argument; do
  case $argument in
    --field-selector=metadata.name=*) name=${argument##*=} ;;
    --field-selector=spec.nodeName=*) node=${argument##*=} ;;
    --namespace=*) namespace=${argument#*=} ;;
    --selector=*) selector=${argument#*=} ;;
    --patch=*) patch=${argument#*=} ;;
    --request-timeout=*) [[ ! ${IN_POD-} ]] || { echo 'localhost:8080 refused' >&2; exit 1; } ;;
    jsonpath=*) columns=$argument ;;
    -*) ;;
    *) words+=("$argument") ;;
  esac
done
rewrite() { awk -F'|' -v OFS='|' "${@:2}" "$1" >next && mv next "$1"; }

# shellcheck disable=SC2016
if [[ $patch =~ held-by\":\"?([^\",]*).*do-not-disrupt ]]; then
  mark=${BASH_REMATCH[1]#null}
  if [[ $mark ]]; then echo "hold ${words[2]%%-*}"; else echo "release ${words[2]%%-*}"; fi >>writes
  if [[ ${words[1]} == node ]]; then file=nodes field=7; else file=claims field=2; fi
  rewrite $file -v name="${words[2]}" -v mark="$mark" -v field=$field '$1 == name { $field = mark } 1'
  exit
fi

# shellcheck disable=SC2016
case "${words[0]} ${words[1]-}" in
  'config current-context') [[ ! ${IN_POD-} ]] && echo "${CONTEXT-test}" ;;
  # The ninth field of a node is the one selector that finds it.
  'get nodes') awk -F'|' -v name="$name" -v selector="${selector%,!*}" '(!name || $1 == name) && (!selector || $9 == selector)' nodes ;;
  'get node') cut -d'|' -f1,7 nodes ;;
  'delete nodeclaims.karpenter.sh') echo "delete ${words[2]}" >>writes && rewrite nodes '$1 != "n1"' ;;
  'get machines.'*.io)
    if [[ $* == *'.items[?('* ]]; then
      while read -r name field; do [[ $* != *"(@.$field)"* ]] || printf '%s ' "$name"; done <fields
    else
      awk -F'|' -v name="$name" '!name || $1 == name' machines
    fi ;;
  'get machinesets.'* | 'get machinedeployments.'*) cat pool ;;
  'annotate machines.'*)
    echo "mark ${words[2]} ${words[3]}" >>writes
    rewrite machines -v name="${words[2]}" -v size="${words[4]#*=}" '$1 == name { $7 = "true"; $8 = size } 1' ;;
  'scale '*)
    [[ ${SCALE-} != refused && $* == *"--current-replicas=$(cut -d'|' -f1 pool) "* ]] || exit 1
    echo "scale ${words[1]%%.*} ${words[2]} to ${argument#*=} in $(grep -o 'context=[a-z]*' <<<"$*")" >>writes
    echo "${argument#*=}|" >pool
    [[ ${SCALE-} == slow ]] || { rewrite machines '!$7' && rewrite nodes '$1 != "n1"'; } ;;
  'get deployments.apps') cat deployments ;;
  'patch deployments.apps')
    [[ $patch =~ replaces\":([^\}]*) ]]
    mark=${BASH_REMATCH[1]}
    rewrite deployments -v mark="${mark//\"/}" '{ $10 = mark } 1'
    if [[ $mark == */web-1\" ]]; then
      echo "restart ${words[2]}" >>writes
      [[ ${READY-True} != True ]] || : >pods
      echo "shop/web-2|surge|2026-01-02T00:00:00Z|ReplicaSet/web-new|${LANDS-n2}|Running|${READY-True}||" >>pods
      [[ ! ${SIGNAL-} ]] || kill "-$SIGNAL" "$(cat pid)"
    else
      echo "roll back ${words[2]} to $mark" >>writes
      rewrite pods '$2 != "surge"'
    fi ;;
  'get nodeclaims.karpenter.sh')
    [[ $columns == *held-by* ]] || { cut -d'|' -f1,3 claims; exit; }
    awk -F'|' -v name="$name" '!name || $1 == name' claims ;;
  'get nodepools.karpenter.sh') [[ $name != batch ]] || echo 'pool-uid|Never||[{"effect":"NoSchedule","key":"cni"}]'"|${POOL-}" ;;
  'create ')
    [[ $(tee claim.json) =~ \"name\":\ \"([^\"]*)(.*held-by\":\ \"([^\"]*))? ]] || exit 1
    echo claim >>writes
    [[ ${LAUNCH-} != none ]] || exit 0
    echo "${BASH_REMATCH[1]}|${BASH_REMATCH[3]}|real||True" >>claims
    echo "real|2026-01-02T00:00:00Z|||||${BASH_REMATCH[3]}|${LAUNCH-True}" >>nodes ;;
  'get pods')
    if [[ $columns == *replaces* ]]; then
      ! grep -q "^$namespace/$name|" pods || echo "|${EARLIER-}"
      exit
    fi
    if [[ ${VANISH-} && ! -e vanished ]] && grep -q "^$namespace/$name|new-" pods; then : >vanished; exit 0; fi
    awk -F'|' -v id="${name:+$namespace/$name}" -v node="$node" '(!id || $1 == id) && (!node || $5 == node)' pods ;;
  'get nodeclaims') printf claim-1 ;;
  'get machines'*) printf set-1 ;;
  'patch node')
    [[ $patch =~ cordoned-by\":\"?([^\"\}]*).*unschedulable\":([a-z]*) ]]
    mark=${BASH_REMATCH[1]#null} cordoned=${BASH_REMATCH[2]#null}
    if [[ $mark ]]; then echo "cordon ${words[2]}"; elif [[ $cordoned ]]; then echo "unmark ${words[2]}"; else echo "uncordon ${words[2]}"; fi >>writes
    rewrite nodes -v name="${words[2]}" -v mark="$mark" -v cordoned="$cordoned" \
      '$1 == name { $3 = cordoned; $4 = mark; $6 = cordoned ? "node.kubernetes.io/unschedulable" : "" } 1' ;;
  'create /api/v1/namespaces/'*/eviction)
    [[ $(cat) =~ preconditions\":\ \{\"uid\":\ \"([^\"]*) ]] || exit 1
    uid=${BASH_REMATCH[1]}
    if [[ ${SIGNAL-} ]]; then
      kill "-$SIGNAL" "$(cat pid)"
      exit 1
    fi
    if (($(grep -c refused writes) < ${REFUSALS-0})); then
      echo refused >>writes
      echo "Error from server (${REFUSAL-TooManyRequests}): no" >&2
      exit 1
    fi
    echo "evict $uid" >>writes
    # The replacement keeps the name, as a StatefulSet's does.
    rewrite pods -v uid="$uid" -v node="${LANDS-n2}" -v ready="${READY-True}" \
      '$2 == uid { $2 = "new-" uid; $3 = "2026-01-02T00:00:00Z"; $5 = node; $7 = ready } 1'
    eval "${THEN-}" ;;
  *) echo "unexpected: $*" >&2; exit 1 ;;
esac
