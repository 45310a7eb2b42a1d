# shellcheck shell=bash
# shellcheck disable=SC2154,SC2034 # It follows library.sh, and shares its variables.
# ---- Library: starting a replacement first ----

DEPLOYMENT_ROW='{.metadata.namespace}/{.metadata.name}|{.spec.replicas}|{.spec.paused}'
DEPLOYMENT_ROW+='|{.spec.strategy.rollingUpdate.maxSurge}|{.spec.strategy.rollingUpdate.maxUnavailable}'
DEPLOYMENT_ROW+='|{.metadata.generation}|{.status.observedGeneration}|{.status.replicas}|{.status.updatedReplicas}'
DEPLOYMENT_ROW+='|{.spec.template.metadata.annotations.skewctl\.io/replaces}'

read_deployment() {
  list "$DEPLOYMENT_ROW" deployments.apps "--namespace=${1%%/*}" "--field-selector=metadata.name=${1#*/}"
  next_deployment <<<"$rows"
}
next_deployment() {
  IFS='|' read -r deploy_id deploy_wants deploy_paused deploy_surge deploy_unavailable deploy_generation \
    deploy_observed deploy_pods deploy_updated deploy_mark && [[ $deploy_id ]]
}
is_rolled_out() {
  read_deployment "$1" && [[ $deploy_observed == "$deploy_generation" && $deploy_pods == "$deploy_updated" ]]
}

# patch_template NAMESPACE/DEPLOYMENT MARK: Flux takes back what kubectl's own field manager writes.
patch_template() {
  kube patch deployments.apps "${1#*/}" "--namespace=${1%%/*}" --field-manager=skewctl --type=merge \
    "--patch={\"spec\":{\"template\":{\"metadata\":{\"annotations\":{\"skewctl.io/replaces\":$2}}}}}" >/dev/null
}

# surge NAMESPACE/POD UID FROM Deployment/NAME SELECTOR TO: an annotation on the template starts a rollout, as
# "kubectl rollout restart" does. Its value is the same in every run, so there is only one.
surge() {
  local pod=$1 uid=$2 from=$3 controller=$4 selector=$5 known=$2 replacements='' answer=''
  local deployment=${pod%%/*}/${controller#*/} mark=$PLAN_ID/${pod#*/}
  ((checking)) && check_names "${controller#*/}"
  if ((checking)) || pod_is_leaving "$pod" "$uid"; then
    evict "$@"
    return
  fi
  read_deployment "$deployment" || stop "there is no Deployment $deployment."
  if [[ $deploy_mark == "$mark" ]]; then
    say "  Deployment $deployment is already replacing $pod"
  else
    require_surge "$deployment"
    say "  restart Deployment $deployment, to replace $pod on $from"
    patch_template "$deployment" "\"$mark\"" || stop "cannot restart Deployment $deployment."
    count_eviction
  fi
  within "$BIND_TIMEOUT" replacement_is_bound || stop "after ${BIND_TIMEOUT}s, $answer"
  say "    waiting for the replacement to be Ready"
  within "$READY_TIMEOUT" pod_is_leaving "$pod" "$uid" || stop "not Ready after ${READY_TIMEOUT}s:$replacements."
  await_end "$pod" "$uid"
  unready+=$replacements
}
pod_is_leaving() { pod_is_gone "$@" || [[ $pod_deleted ]]; }

# The Deployment may have changed since the snapshot. Of one replica, any share below 100% rounds down to none.
require_surge() {
  is_rolled_out "$1" || differs "Deployment $1 is rolling out."
  [[ $deploy_wants == 1 ]] || differs "Deployment $1 now wants $deploy_wants replicas."
  [[ $deploy_paused != true ]] || differs "Deployment $1 is paused."
  [[ $deploy_surge =~ ^[1-9] && $deploy_unavailable =~ ^(0|[0-9]{1,2}%)$ ]] ||
    differs "a rollout of Deployment $1 would end the old pod first."
}

# The old pod has the annotation as it was. With that back, the Deployment returns to the pod's ReplicaSet.
undo_rollouts() {
  local found failed=0
  found=$(list "$DEPLOYMENT_ROW" deployments.apps --all-namespaces && say "$rows") || failed=1
  while next_deployment; do
    [[ $deploy_mark != "$PLAN_ID"/* ]] || (undo_rollout "$deploy_id" "${deploy_mark#*/}") </dev/null || failed=1
  done <<<"$found"
  ((failed)) && say "A rollout of this plan may be under way. To take it back: bash $0 --lift" >&2
  return "$failed"
}
undo_rollout() {
  local deleted before
  list '{.metadata.deletionTimestamp}|{.metadata.annotations.skewctl\.io/replaces}' pods \
    "--namespace=${1%%/*}" "--field-selector=metadata.name=$2"
  IFS='|' read -r deleted before <<<"$rows"
  [[ $rows && ! $deleted ]] || return 0
  if [[ $before =~ ^[a-z0-9./-]+$ ]]; then before=\"$before\"; else before=null; fi
  within 10 patch_template "$1" "$before" && within "$BIND_TIMEOUT" is_rolled_out "$1" &&
    say "Took back the rollout of Deployment $1."
}
