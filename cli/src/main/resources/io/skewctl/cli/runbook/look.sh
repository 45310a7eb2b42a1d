# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # It follows library.sh, and shares its variables.
# ---- Library: looking before acting, and planning again ----

APPROVED_AT=$SNAPSHOT_TIME
REQUESTS='{.spec.containers[*].resources.requests}{.spec.initContainers[?(@.restartPolicy=="Always")].resources.requests}{.spec.overhead}'

# Reads the plan's moves and taints, the nodes and the pods, and prints what the waves from this one on were not rehearsed with.
# A controller may have one new pod for each pod of the plan that has left. Any more are strangers.
# shellcheck disable=SC2016
COMPARE='
function amount(text,   unit) {
  unit = text; sub(/^[0-9.]+/, "", unit)
  if (unit ~ /i$/) return text * 1024 ^ index("KMGTPE", substr(unit, 1, 1))
  return unit == "m" ? text / 1000 : unit ~ /^[kMGTPE]$/ ? text * 1000 ^ index("kMGTPE", unit) : text + 0
}
function add(table, node, json, sign,   words, n, i) {
  n = split(json, words, "\"")
  for (i = 2; i + 2 <= n; i += 4) table[node, words[i]] += sign * amount(words[i + 2])
}
function field(json, key) {
  return match(json, "\"" key "\":\"[^\"]*") ? substr(json, RSTART + length(key) + 4, RLENGTH - length(key) - 4) : ""
}
# A taint of a cordon comes and goes a moment after the cordon, so the cordon itself is asked.
function barred(node, json, cordoned,   taints, n, i, value, taint) {
  if (cordoned && !((node, CORDON) in known)) return "someone has cordoned since"
  n = split(json, taints, "}")
  for (i = 1; i < n; i++) {
    value = field(taints[i], "value")
    taint = field(taints[i], "key") (value == "" ? "" : "=" value) ":" field(taints[i], "effect")
    if (taint != CORDON && taint !~ /:PreferNoSchedule$/ && !((node, taint) in known)) return "has the new taint " taint
  }
  return ""
}
function owner(pod, controller,   space, deployment) {
  space = substr(pod, 1, index(pod, "/") - 1); deployment = controller
  sub(/^ReplicaSet/, "Deployment", deployment); sub(/-[^-]*$/, "", deployment)
  return ((deployment " in " space) in planned ? deployment : controller) " in " space
}
BEGIN { CORDON = "node.kubernetes.io/unschedulable:NoSchedule" }
$1 == "taint" { known[$2, $3] }
$1 == "move" { n++; uid[n] = $3; from[n] = $4; to[n] = $6; due[n] = $7 >= wave; moved[$3]; of[n] = owner($2, $5); planned[of[n]] }
$1 == "node" { add(room, $2, $10, 1); closed[$2] = $9 ~ /False|Unknown/ ? "is not Ready" : barred($2, $11, $4 && $5 != plan) }
$1 == "pod" && $2 && $7 != "Succeeded" && $7 != "Failed" {
  asks[$3] = $11 "\"pods\":\"1\""; add(used, $6, asks[$3], 1)
  if ($9) next
  live[$3]; fixed = $5 ~ /^(DaemonSet|Node)\// || $10
  if (!fixed && !($3 in moved) && $6 && index(emptied " ", " " $6 " ")) print $6 " is to be emptied, but it holds " $2 ", which the plan does not move."
  if ($4 <= since) next
  if (!$6) print $2 " is still Pending."
  m++; name[m] = $2; on[m] = $6; by[m] = owner($2, $5); movable[m] = !fixed; made[by[m]]++
}
END {
  for (i = 1; i <= n; i++) if (!(uid[i] in live)) left[of[i]]++
  for (i = 1; i <= n; i++) if (due[i]) {
    if (of[i] !~ /^( |Deployment\/)/ && made[of[i]] + 0 != left[of[i]] + 0)
      print of[i] " has changed. Pods of the plan that have left: " left[of[i]] + 0 ". New pods: " made[of[i]] + 0 "."
    if (!(uid[i] in live)) continue
    source[from[i]]; landing[to[i]]; add(used, from[i], asks[uid[i]], -1); add(used, to[i], asks[uid[i]], 1)
    if (closed[to[i]]) print "the plan sends pods to " to[i] ", which " closed[to[i]] "."
  }
  for (i = 1; i <= m; i++) if (on[i] && made[by[i]] > left[by[i]] + 0 && !(by[i] ~ /^Deployment\//)) {
    if (movable[i] && (on[i] in source) && !index(emptied " ", " " on[i] " ")) print name[i] " is new on " on[i] "."
    if (on[i] in landing) crowded[on[i]]
  }
  for (key in room) {
    split(key, part, SUBSEP)
    if ((part[1] in crowded) && used[key] > room[key] + 1e-6) print "new pods have taken the " part[2] " that the plan needs on " part[1] "."
  }
}'

look() {
  local nodes found
  list "$NODE_ROW|{.status.allocatable}|{.spec.taints}" nodes
  nodes=$rows
  list "$POD_ROW|$REQUESTS" pods --all-namespaces
  # shellcheck disable=SC2001 # Bash's own substitution takes minutes on a large cluster.
  found=$(
    set -o pipefail
    { say "$moves"; sed 's/^/node|/' <<<"$nodes"; sed 's/^/pod|/' <<<"$rows"; } |
      awk -F'|' -v "since=$SNAPSHOT_TIME" -v "wave=$wave_number" -v "emptied=$to_keep" -v "plan=$PLAN_ID" \
        "$COMPARE" | sort -u
  ) || stop "cannot compare the cluster with the plan."
  [[ ! $differences$found ]] || differs "$differences$found"
}

# differs WHAT: goes on under a new plan, or stops. It never returns.
differs() {
  say "The cluster is not as planned:"
  say "$1" | awk 'NF && ++n <= 10 { print "  " $0 } END { if (n > 10) print "  and " n - 10 " more" }'
  command -v "$SKEWCTL" >/dev/null ||
    stop "cannot find $SKEWCTL. To plan again within what was approved, set SKEWCTL to its path and run this script" \
      "again. Or make a new plan from a fresh snapshot."
  ((tries < 5)) || stop "$tries new plans in a row have got no further. Run this script again when the cluster is quieter."
  end_wave
  ((tries == 0)) || sleep "$REPLAN_WAIT"
  tries=$((tries + 1)) replans=$((replans + 1))
  [[ $dry_run ]] || lift_for_new_plan
  replan </dev/null
  carry_out
  exit 0
}

# The nodes to be emptied stay cordoned, or new pods would fill them again. But not while a new pod has no node.
lift_for_new_plan() {
  local name mark keep=$approved_nodes
  list "$POD_ROW" pods --all-namespaces --field-selector=status.phase=Pending
  while next_pod; do [[ $pod_node || $pod_deleted || ! $pod_created > $APPROVED_AT ]] || keep=''; done <<<"$rows"
  list "$NODE_ROW" nodes
  while IFS='|' read -r name _ _ mark _; do
    [[ $mark != "$PLAN_ID" ]] || has "$keep" "$name" || uncordon "$name" </dev/null
  done <<<"$rows"
  [[ $keep == "$approved_nodes" ]] || sleep "$REPLAN_WAIT"
}

# Takes over the steps of a new runbook. PLAN_ID stays, so that its marks are still this script's.
replan() {
  local file usage=()
  for file in $USAGE_FILES; do usage+=("--usage=$file"); done
  say "Planning again within what was approved."
  [[ $work ]] || work=$(mktemp -d) || stop "cannot make a temporary directory."
  {
    approved_plan >"$work/approved.json" && "$SKEWCTL" capture >"$work/capture.sh" &&
      KUBECTL=${kubectl[*]} sh "$work/capture.sh" "$work/dump.json"
  } 2>"$work/said" || stop "cannot capture the cluster: $(cat "$work/said")"
  # Before bash 4.4, an empty array counts as unset.
  "$SKEWCTL" plan "$work/dump.json" --replan "$work/approved.json" -o script \
    ${evicted[@]+"${evicted[@]}"} ${usage[@]+"${usage[@]}"} >"$work/next.sh" || stop "cannot plan again."
  grep -qx "STEP_FORMAT=$STEP_FORMAT" "$work/next.sh" || stop "$SKEWCTL is not the release that wrote this script."
  # shellcheck disable=SC2317 # A plan with nothing to do has no such function.
  steps() { :; }
  eval "$(sed -n '/^SNAPSHOT_TIME=/p; /^SURGES=yes$/p; /^steps() {$/,/^}$/p' "$work/next.sh")" || stop "cannot read the new plan."
}
