#!/bin/sh
# Saves a snapshot of a cluster for skewctl. It only reads from the cluster, and asks for no Secret.
#
# Usage: sh capture.sh [FILE]    The default is dump.json.
#   KUBECTL   the client with any flags, as in "oc --context prod"; default: kubectl, or else oc
#   CONTEXTS  several contexts, with spaces between them; FILE is then a directory, by default the current one
#   SKEWCTL   the program that redacts; default: skewctl
#   AUTOSCALER_NAMESPACE   where cluster-autoscaler keeps its ConfigMaps; default: kube-system
set -fu
redact=false
file=${1:-dump.json}
kubectl=kubectl
if ! command -v kubectl >/dev/null && command -v oc >/dev/null; then kubectl=oc; fi
kubectl=${KUBECTL:-$kubectl}
skewctl=${SKEWCTL:-skewctl}
context='' listed='' lacking='' forbidden=''

fail() {
    printf 'error: %s\n' "$1" >&2
    exit 1
}

# A virtual machine's cloud-init data often holds passwords, so only what tells whether it migrates is taken.
machines='{{range .items}}{"apiVersion":"kubevirt.io/v1","kind":"VirtualMachineInstance",'
machines=$machines'"metadata":{"namespace":"{{.metadata.namespace}}","name":"{{.metadata.name}}"},'
machines=$machines'"spec":{"evictionStrategy":"{{with .spec}}{{or .evictionStrategy ""}}{{end}}"},'
machines=$machines'"status":{"conditions":[{{with .status}}{{range .conditions}}{{if eq .type "LiveMigratable"}}'
machines=$machines'{"type":"LiveMigratable","status":"{{.status}}"}{{end}}{{end}}{{end}}]}}{{println}}{{end}}'

# get KIND RESOURCE [ARGUMENT...] prints the objects, or says why it skips them.
get() {
    kind=$1
    shift
    # They tell which fields a manifest set, and which applying another would keep.
    case $kind in Deployment | StatefulSet | DaemonSet | Job) set -- "$@" --show-managed-fields ;; esac
    case $kind in VirtualMachineInstance) output=go-template=$machines ;; *) output=json ;; esac
    if { said=$($kubectl ${context:+"--context=$context"} get "$@" -o "$output" 2>&1 >&3); } 3>&1; then
        listed="$listed${listed:+,}\"$kind\""
        [ -z "$said" ] || printf '%s\n' "$said" >&2
        return
    fi
    case $kind:$said in
        Node:* | Pod:*) fail "cannot list $1, which every snapshot needs: $said" ;;
        *"(Forbidden)"*)
            case $forbidden in *"\"$kind\""*) return ;; esac
            forbidden="$forbidden${forbidden:+,}\"$kind\":\"forbidden\""
            echo "Skipped $1: you may not read them, and the snapshot says so. See skewctl capture --cluster-role." >&2
            ;;
        ConfigMap:*"(NotFound)"*) lacking="$lacking $1/$2" ;;
        *"doesn't have a resource type"* | *"(NotFound)"*) lacking="$lacking $1" ;;
        *Metrics:*"(ServiceUnavailable)"*) echo "Skipped $1: the metrics server does not answer." >&2 ;;
        *) fail "cannot list $1: $said" ;;
    esac
}

# The context's name, as the inside of a JSON string.
cluster_name() {
    name=$context
    case $kubectl in *--context*) name=${kubectl##*--context} name=${name#[= ]} name=${name%% *} ;; esac
    printf '%s' "$name" | tr -d '[:cntrl:]' | sed 's/["\\]/\\&/g'
}

capture() {
    # @lists
    case $listed in *'"Scheduler"'*) # OpenShift
        # @objects
        ;;
    esac
    [ -z "$lacking" ] || echo "Skipped what the cluster does not have:$lacking" >&2
    # This tells a kind that has no objects from one that was skipped, and from one that was refused.
    printf '{"apiVersion":"v1","kind":"List","skewctl":{"version":"1","cluster":"%s","kinds":[%s],"incomplete":{%s}},"items":[]}\n' \
        "$(cluster_name)" "$listed" "$forbidden" &&
        : >"$work/complete"
}

main() {
    case $file in -*) fail "usage: sh capture.sh [FILE]" ;; esac
    if [ -L "$file" ] || { [ -e "$file" ] && [ ! -f "$file" ]; }; then fail "$file is not a regular file"; fi
    command -v "${kubectl%% *}" >/dev/null || fail "cannot find $kubectl. Install kubectl or oc, or set KUBECTL."
    if $redact; then command -v "$skewctl" >/dev/null || fail "cannot find $skewctl. Set SKEWCTL to its path."; fi
    # A change of context in another terminal must not mix two clusters.
    case $kubectl in *--context*) ;; *) context=${context:-$($kubectl config current-context 2>/dev/null)} ;; esac

    # The snapshot gets its name only when it is whole.
    umask 077
    work=$file.$$.tmp
    mkdir "$work" || fail "cannot write $file"
    trap 'rm -rf "$work"' EXIT
    trap 'exit 1' HUP INT TERM
    if $redact; then capture | "$skewctl" redact -; else (capture); fi >"$work/snapshot" &&
        [ -e "$work/complete" ] && mv -f "$work/snapshot" "$file" && echo "Wrote $file" >&2 && return
    fail "$file was not written"
}

# One cluster that does not answer stops no other.
each_context() {
    case $kubectl in *--context*) fail "give --context in KUBECTL, or CONTEXTS, but not both" ;; esac
    case $1 in -*) fail "usage: sh capture.sh [DIRECTORY]" ;; esac
    mkdir -p "$1" || fail "cannot write $1"
    failed='' taken=' '
    for context in $CONTEXTS; do
        base=$(printf '%s' "$context" | tr -c 'A-Za-z0-9._-' '_')
        while case $taken in *" $base "*) true ;; *) false ;; esac do base=${base}_; done
        taken="$taken$base " file=$1/$base.json
        (main) || failed="$failed $context"
    done
    [ -z "$failed" ] || fail "no snapshot was written of:$failed"
}

if [ -n "${CONTEXTS-}" ]; then each_context "${1:-.}"; else main; fi
