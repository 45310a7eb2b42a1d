# shellcheck shell=bash
# ---- Settings: the environment overrides each. Times are in seconds. ----

: "${KUBECTL:=kubectl}"     # may carry flags, as in "oc --context prod"
: "${SKEWCTL:=skewctl}"     # plans again if the cluster has changed; without it the script stops
: "${USAGE_FILES=}"         # for that, the files of the plan's --usage, split at spaces
: "${REPLAN_WAIT:=30}"      # for the cluster to settle, when planning again has not helped
: "${EVICT_TIMEOUT:=300}"   # for a PodDisruptionBudget to allow an eviction
: "${GONE_TIMEOUT:=600}"    # for an evicted pod to end
: "${BIND_TIMEOUT:=120}"    # then for its replacement to get a node
: "${READY_TIMEOUT:=600}"   # for a wave's replacements to be Ready
: "${REMOVE_TIMEOUT:=1800}" # for an emptied node to be deleted
: "${NODE_TIMEOUT:=1800}"   # for a new node to be Ready
: "${POLL:=2}"              # between two looks at the cluster
: "${DELETE_NODES:=no}"     # yes deletes emptied nodes of Karpenter, the Machine API and Cluster API
: "${MANAGEMENT_KUBECTL=}"  # for that, Cluster API's management cluster, as in "kubectl --context hub"

# ---- Library: the same in every runbook. The plan is at the end. ----

set -u
export LC_ALL=C
: "${PLAN_ID:?}" "${SNAPSHOT_TIME:?}" "${CREATES_CLAIMS?}" "${SURGES?}"

MARK=skewctl.io/cordoned-by
NODE_ROW='{.metadata.name}|{.metadata.creationTimestamp}|{.spec.unschedulable}'
NODE_ROW+='|{.metadata.annotations.skewctl\.io/cordoned-by}|{.spec.providerID}|{.spec.taints[*].key}'
NODE_ROW+='|{.metadata.annotations.skewctl\.io/held-by}|{.status.conditions[?(@.type=="Ready")].status}'
POD_ROW='{.metadata.namespace}/{.metadata.name}|{.metadata.uid}|{.metadata.creationTimestamp}'
POD_ROW+='|{.metadata.ownerReferences[?(@.controller==true)].kind}/{.metadata.ownerReferences[?(@.controller==true)].name}'
POD_ROW+='|{.spec.nodeName}|{.status.phase}|{.status.conditions[?(@.type=="Ready")].status}'
POD_ROW+='|{.metadata.deletionTimestamp}|{.metadata.annotations.kubernetes\.io/config\.mirror}'

checking=1 # the steps run twice, and change nothing the first time
request_timeout=30s
work='' # a directory for the files of a new plan
to_evict='' to_keep='' unready='' handed_over=''
moves='' wave_number=0 undrainable='' dry_run=''
evicted=() # a flag of skewctl plan for each eviction of this run
replans=0 tries=0 # tries: the new plans since the last eviction or emptied node
deleting='' # the nodes that this run has begun to delete
real_names=' ' # of the nodes that the plan adds, as "new-1=REAL "

say() { printf '%s\n' "$*"; }
stop() { printf 'STOPPED: %s\n' "$*" >&2; exit 1; }
has() { [[ " $1 " == *" $2 "* ]]; }
kube() { "${kubectl[@]}" ${request_timeout:+"--request-timeout=$request_timeout"} "$@"; }

# Names go into URLs, JSON and arguments, so only what Kubernetes itself accepts may pass.
check_names() {
  local name
  for name; do
    [[ $name =~ ^[a-z0-9][a-z0-9.-]*$ ]] || stop "$(printf %q "$name") is not a Kubernetes name."
  done
}

# within SECONDS COMMAND...: repeats the command until it succeeds, or fails when the time is up.
within() {
  local deadline=$((SECONDS + $1))
  shift
  until "$@"; do
    ((SECONDS < deadline)) || return 1
    sleep "$POLL"
  done
}

# list ROW KIND FLAG...: sets $rows. A failed call never reads as "there are none".
list() {
  local row=$1
  shift
  for _ in 1 2 3; do
    rows=$(kube get "$@" -o "jsonpath={range .items[*]}$row{\"\\n\"}{end}") && return 0 # in a trap, a bare return gives the status from before it
    sleep "$POLL"
  done
  stop "cannot list $1."
}

# These two set the node_* and pod_* variables, and fail if there is no such object.
# shellcheck disable=SC2034 # Some are read only where the plan adds or removes nodes.
read_node() {
  list "$NODE_ROW" nodes "--field-selector=metadata.name=$1"
  IFS='|' read -r _ node_created node_cordoned node_mark node_provider node_taints node_held node_ready _ <<<"$rows"
  [[ $rows ]]
}
read_pod() {
  list "$POD_ROW" pods "--namespace=${1%%/*}" "--field-selector=metadata.name=${1#*/}"
  next_pod <<<"$rows"
}
next_pod() {
  IFS='|' read -r pod_id pod_uid pod_created pod_owner pod_node pod_phase pod_ready pod_deleted pod_mirror &&
    [[ $pod_id ]]
}
pod_exists() { read_pod "$1" && [[ $pod_uid == "$2" ]]; }
pod_is_gone() { ! pod_exists "$@"; }
node_is_gone() { ! read_node "$1"; }
node_is_tainted() { read_node "$1" && has "$node_taints" node.kubernetes.io/unschedulable; }

real_name() {
  local rest=${real_names#* "$1"=}
  if [[ $rest == "$real_names" ]]; then say "$1"; else say "${rest%% *}"; fi
}

# patch_node NODE MARK UNSCHEDULABLE: one write, so that no cordon of this plan is ever without its mark.
patch_node() {
  kube patch node "$1" --type=merge \
    "--patch={\"metadata\":{\"annotations\":{\"$MARK\":$2}},\"spec\":{\"unschedulable\":$3}}" >/dev/null
}

# expect_node NODE CREATED [removed]: it is the snapshot's node, not a namesake.
expect_node() {
  ((checking)) || return 0
  check_names "$1"
  if ! read_node "$1"; then
    [[ ${3-} == removed ]] || differences+="there is no node $1. Is this the snapshot's cluster?"$'\n'
  elif [[ $2 && $node_created != "$2" ]]; then
    stop "node $1 was created at $node_created, the snapshot's at $2. Is this the snapshot's cluster?"
  fi
}

# expect_taint NODE TAINT: the plan was rehearsed with it.
expect_taint() { ((checking)) || return 0; moves+="taint|$1|$2"$'\n'; }

wave() {
  wave_number=$1
  ((checking)) && return
  end_wave
  [[ $looked ]] || look
  looked=
  say "Wave $1"
}

# A node counts against its pool's budget until it is gone.
end_wave() {
  await_ready
  # shellcheck disable=SC2086 # A list of checked names.
  await_deletion $deleting
  deleting=
}

await_ready() {
  [[ $unready ]] || return 0
  say "  waiting for the replacements to be Ready"
  within "$READY_TIMEOUT" all_ready || stop "not Ready after ${READY_TIMEOUT}s:$unready."
}
all_ready() {
  local pod left=
  for pod in $unready; do
    if read_pod "$pod" && [[ ! $pod_deleted ]]; then
      [[ $pod_ready == True || $pod_phase == Succeeded ]] || left+=" $pod"
    elif [[ $pod =~ -[0-9]+$ ]]; then
      left+=" $pod" # It may yet come back, since a StatefulSet reuses names.
    else
      differences+="$pod, a replacement, has been deleted."$'\n'
    fi
  done
  unready=$left
  [[ ! $left ]]
}

cordon() {
  ((checking)) && { check_names "$1"; return; }
  [[ $to_evict ]] || has "$to_keep" "$1" || return 0
  set -- "$(real_name "$1")"
  read_node "$1" || return 0
  if [[ $node_cordoned ]]; then
    say "  $1 is already cordoned"
    return
  fi
  say "  cordon $1"
  patch_node "$1" "\"$PLAN_ID\"" true || stop "cannot cordon $1."
  # Spread constraints that honour taints see the cordon only once a controller has added the taint.
  within "$BIND_TIMEOUT" node_is_tainted "$1" || stop "$1 did not get the taint of a cordoned node."
}

uncordon() {
  ((checking)) && { check_names "$1"; return; }
  set -- "$(real_name "$1")"
  read_node "$1" || return 0
  if [[ $node_mark == "$PLAN_ID" ]]; then
    say "  uncordon $1"
    patch_node "$1" null null || stop "cannot uncordon $1."
  elif [[ $node_cordoned ]]; then
    say "  $1 stays cordoned: that cordon is someone else's"
  fi
}

# evict NAMESPACE/POD UID FROM CONTROLLER SELECTOR TO [unready|stays-up]
evict() {
  local pod=$1 uid=$2 from=$3 controller=$4 selector=$5 state=${7-} known='' replacements='' answer=''
  if ((checking)); then
    check_names "${pod%%/*}" "${pod#*/}" "$from"
    moves+="move|$pod|$uid|$from|$controller|$6|$wave_number"$'\n'
    [[ $to_evict ]] || pod_is_gone "$pod" "$uid" || to_evict=1
    return
  fi
  if pod_exists "$pod" "$uid" && [[ ! $pod_deleted ]]; then
    say "  evict $pod from $from"
    within "$EVICT_TIMEOUT" request_eviction || differs "$pod was still refused after ${EVICT_TIMEOUT}s: $answer"
  else
    say "  $pod has already left $from"
  fi
  await_end "$pod" "$uid"
  [[ $controller ]] || return 0
  if ! within "$BIND_TIMEOUT" replacement_is_bound; then
    [[ $answer == *'still Pending'* ]] && stop "after ${BIND_TIMEOUT}s, $answer"
    differs "after ${BIND_TIMEOUT}s, $answer"
  fi
  [[ $state == unready ]] || unready+=$replacements
}

await_end() { within "$GONE_TIMEOUT" pod_is_gone "$@" || stop "$1 is still terminating after ${GONE_TIMEOUT}s."; }

# The next five share the variables of evict, or of surge.
count_eviction() { evicted+=("--evicted-from=$from/${pod%%/*}"); tries=0; }
is_sibling() { [[ $pod_owner == "$controller" || ${pod_owner%-*} == "ReplicaSet/${controller#Deployment/}" ]]; }
list_siblings() { list "$POD_ROW" pods "--namespace=${pod%%/*}" "--selector=$selector"; }

request_eviction() {
  local earlier=$answer others=''
  list_siblings
  known=$uid
  while next_pod; do
    known+=" $pod_uid"
    is_sibling && [[ $pod_uid != "$uid" && $pod_ready == True && ! $pod_deleted ]] && others=1
  done <<<"$rows"
  [[ $others || $state != stays-up ]] || differs "$controller has no Ready pod besides $pod, so it would be down."
  answer=$(kube create --raw "/api/v1/namespaces/${pod%%/*}/pods/${pod#*/}/eviction" -f - 2>&1 <<JSON
{"apiVersion": "policy/v1", "kind": "Eviction", "metadata": {"namespace": "${pod%%/*}", "name": "${pod#*/}"},
 "deleteOptions": {"preconditions": {"uid": "$uid"}}}
JSON
  ) && { count_eviction; return 0; }
  if [[ $answer == *'(TooManyRequests)'* ]]; then
    [[ $earlier ]] || say "    refused for now, retrying: $answer"
    return 1
  fi
  pod_is_gone "$pod" "$uid" || stop "cannot evict $pod: $answer"
  known=
}

# A replacement is a pod of the controller that was not there just before the eviction or, if this run did not
# evict the pod, one that is newer than the snapshot.
replacement_is_bound() {
  local landings=
  replacements='' answer="$controller has made no replacement for $pod."
  list_siblings
  while next_pod; do
    is_sibling || continue
    [[ ! $pod_deleted && $pod_phase != Failed ]] || continue
    if [[ $known ]]; then has "$known" "$pod_uid" && continue; else [[ $pod_created > $SNAPSHOT_TIME ]] || continue; fi
    if [[ $pod_node == "$from" ]]; then
      [[ $known ]] || differs "$pod_id is new on $from, so $pod may have returned to $from."
      stop "$pod_id, which replaces $pod, returned to $from. Plan again on a fresh snapshot."
    fi
    if [[ ! $pod_node ]]; then
      answer="$pod_id is still Pending. See why: $cli -n ${pod_id%%/*} describe pod ${pod_id#*/}"
      return 1
    fi
    replacements+=" $pod_id" landings+=", $pod_id on $pod_node"
  done <<<"$rows"
  [[ $replacements ]] || return 1
  [[ ! $known ]] || say "    replaced by${landings#,}"
}

require_empty() {
  list "$POD_ROW" pods --all-namespaces "--field-selector=spec.nodeName=$1"
  while next_pod; do
    [[ $pod_owner == DaemonSet/* || $pod_owner == Node/* || $pod_mirror$pod_deleted ]] ||
      [[ $pod_phase == Succeeded || $pod_phase == Failed ]] ||
      differs "$1 is not empty: it holds $pod_id."
  done <<<"$rows"
}

# Takes the mark off a cordon, which from then on is the operator's and outlasts the script.
hand_over() {
  if read_node "$1" && [[ $node_mark == "$PLAN_ID" ]]; then
    patch_node "$1" null true || stop "cannot take the annotation $MARK off $1."
  fi
  has "$handed_over" "$1" || handed_over+=" $1" tries=0
}

# leave_cordoned NODE...: the end of a drain.
leave_cordoned() {
  local node
  ((checking)) && { check_names "$@"; to_keep+=" $*"; return; }
  await_ready
  for node; do
    read_node "$node" && [[ ! $node_cordoned ]] && cordon "$node"
    require_empty "$node"
    hand_over "$node"
  done
}

# The script then fails, so that whatever follows its success does not happen to a node that still has pods.
not_drained() { ((replans)) || undrainable=$*; }

# A cordoned node still counts as a spread domain, and the evictions that follow were rehearsed without it.
await_deletion() {
  local node
  ((checking)) && return
  for node; do
    node_is_gone "$node" && continue
    if has "$deleting" "$node"; then
      say "  waiting for $node to go"
    else
      say "  waiting for you to delete $node, since the next evictions count on that"
    fi
    within "$REMOVE_TIMEOUT" node_is_gone "$node" ||
      stop "$node is still there after ${REMOVE_TIMEOUT}s. Delete it and run this script again."
  done
}

# Goes by the marks in the cluster, so it also finds what a killed run left.
clean_up() {
  local status=$? name mark
  trap '' INT TERM HUP PIPE
  [[ ! $work ]] || rm -rf "$work"
  [[ ! $dry_run ]] || exit "$status"
  [[ ! $SURGES ]] || undo_rollouts || status=1
  [[ ! $CREATES_CLAIMS ]] || release_holds || status=1
  rows=$(list "$NODE_ROW" nodes && say "$rows") || {
    say "Cordons of this plan may be left. To lift them: bash $0 --lift" >&2
    exit 1
  }
  while IFS='|' read -r name _ node_cordoned mark _; do
    if [[ $mark != "$PLAN_ID" ]]; then
      [[ $node_cordoned ]] && has "$handed_over" "$name" && say "$name stays cordoned. To keep using it: $cli uncordon $name"
    elif within 10 patch_node "$name" null null </dev/null; then
      say "Lifted the cordon on $name."
    else
      say "$name is still cordoned. To lift that: bash $0 --lift" >&2
      status=1
    fi
  done <<<"$rows"
  exit "$status"
}

# Runs the steps, which may be those of a new plan.
carry_out() {
  local node left=''
  checking=1 to_evict='' to_keep='' moves='' differences='' wave_number=0
  steps
  ((replans)) || approved_nodes=$to_keep
  checking=0 wave_number=0
  look
  looked=1
  [[ $dry_run ]] || { steps; end_wave; }
  for node in $approved_nodes; do
    has "$to_keep $handed_over" "$node" || node_is_gone "$node" || left+=" $node"
  done
  if [[ $left ]]; then
    # What held them may have passed, as a rollout does.
    [[ $dry_run ]] || ((tries >= 3)) || differs "not emptied yet:$left."
    stop "cannot empty$left within what was approved. Run this script again later, or make a new plan."
  fi
  [[ ! $undrainable ]] || stop "the plan cannot drain $undrainable. Its text output says why."
  if [[ $dry_run ]]; then say "The plan can be carried out. Nothing was changed."; else say "Done."; fi
}

main() {
  local setting context
  [[ $# == 0 || $* == --lift || $* == --dry-run ]] || { say "usage: bash $0 [--dry-run | --lift]" >&2; exit 2; }
  [[ $* != --dry-run ]] || dry_run=1
  for setting in {EVICT,GONE,BIND,READY,REMOVE,NODE}_TIMEOUT REPLAN_WAIT; do
    [[ ${!setting} =~ ^(0|[1-9][0-9]{0,8})$ ]] || { say "$setting must be a whole number of seconds." >&2; exit 2; }
  done
  [[ $POLL =~ ^[0-9]*\.?[0-9]+$ ]] || { say "POLL must be a number of seconds." >&2; exit 2; }
  [[ $DELETE_NODES == yes || $DELETE_NODES == no ]] || { say "DELETE_NODES must be yes or no." >&2; exit 2; }
  read -r -a kubectl <<<"$KUBECTL"
  command -v "${kubectl[0]-}" >/dev/null || { say "Cannot find $KUBECTL. Set KUBECTL." >&2; exit 2; }
  # Switching context in another terminal must not turn this run on another cluster.
  if [[ $KUBECTL != *--context* ]] && context=$("${kubectl[@]}" config current-context 2>/dev/null); then
    kubectl+=("--context=$context")
  elif [[ $KUBECTL != *--context* && ${KUBERNETES_SERVICE_HOST-} ]]; then
    request_timeout= # With that flag, kubectl ignores a pod's service account and tries localhost.
  fi
  printf -v cli '%q ' "${kubectl[@]}" # for the commands that are printed to be pasted
  cli=${cli% }
  trap clean_up EXIT
  trap 'exit 129' HUP
  trap 'exit 130' INT
  trap 'exit 141' PIPE
  trap 'exit 143' TERM
  say "Plan $PLAN_ID, with $cli"
  [[ $* != --lift ]] || exit 0
  carry_out
}
