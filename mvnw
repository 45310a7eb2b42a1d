#!/bin/sh
# Runs the installed Maven if it is 3.8 or later, and otherwise the one pinned in .mvn/maven.properties.
set -eu

# Without the property, some builds of Maven print colour resets even in batch mode.
export MAVEN_OPTS="${MAVEN_OPTS:-} -Djansi.noreset=true"

installed=$(mvn --batch-mode --version </dev/null 2>/dev/null | sed -n 's/.*Apache Maven \([0-9.]*\).*/\1/p')
case $installed in
    '' | [12].* | 3.[0-7].*) ;;
    *) exec mvn "$@" ;;
esac

settings=$(dirname -- "$0")/.mvn
pinned() { sed -n "s/^$1=//p" "$settings/maven.properties"; }

cache=${XDG_CACHE_HOME:-$HOME/.cache}/skewctl
name=apache-maven-$(pinned version)
if [ ! -d "$cache/$name" ]; then
    echo "mvnw: downloading $(pinned url)" >&2
    mkdir -p "$cache"
    scratch=$(mktemp -d "$cache/download.XXXXXX")
    trap 'rm -rf "$scratch"' EXIT
    trap 'exit 130' HUP INT TERM
    "${JAVA_HOME:+$JAVA_HOME/bin/}java" "$settings/Download.java" "$(pinned url)" "$(pinned sha512)" "$scratch/maven.tar.gz"
    tar -xzf "$scratch/maven.tar.gz" -C "$scratch"
    # One rename, so that Maven is there whole or not at all. It fails if another run got there first.
    mv "$scratch/$name" "$cache/" 2>/dev/null || [ -d "$cache/$name" ]
    rm -rf "$scratch"
fi
exec "$cache/$name/bin/mvn" "$@"
