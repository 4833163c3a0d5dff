# shellcheck shell=bash
# debian PACKAGE...: install these, unless they are all there.
debian() {
    [ "$(dpkg-query --show --showformat '${db:Status-Status}\n' "$@" 2>/dev/null |
        grep -c '^installed')" = $# ] && return
    local as_root=(env DEBIAN_FRONTEND=noninteractive)
    [ "$EUID" = 0 ] || as_root=(sudo "${as_root[@]}")
    "${as_root[@]}" apt-get update -qq
    "${as_root[@]}" apt-get install -y -qq --no-install-recommends "$@" >/dev/null
}
