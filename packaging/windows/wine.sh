# shellcheck shell=bash
# A new Windows 10 under Wine, which goes when the script ends.
source "$(dirname "${BASH_SOURCE[0]}")/debian.sh"
debian wine wine64

WINEPREFIX=$(mktemp -d)
export WINEPREFIX WINEDEBUG=-all LC_ALL=C.UTF-8 PATH=/usr/lib/wine:$PATH
trap 'wineserver -k || true; wineserver -w; rm -rf "$WINEPREFIX"' EXIT
# NumPy aborts on Wine's own ucrtbase, and pandas on its wbemprox.
export WINEDLLOVERRIDES="ucrtbase=n,b;mscoree,mshtml=;winemenubuilder.exe,wbemprox,winedbg.exe=d"
# With a home of its own, Wine links no folder of the real one.
export HOME=$WINEPREFIX
unset HISTOOLS_STORE DISPLAY

wineserver --persistent
wine64 wineboot --init >/dev/null 2>&1
wine64 winecfg -v win10
