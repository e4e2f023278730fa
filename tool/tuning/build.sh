# Makes the program of the values $4 (A=1,B=2) in the folder $1, from the source $2 by the command $3,
# unless it is there, and prints its path. Status 1 prints the compiler's first error instead, which
# a build ahead of time leaves in PROGRAM.error. Any other failure is not the variant's.
say() { printf '%s\n' "$1"; }
program=$1/$(say "$4" | md5sum | cut -c-16)
export TUNE_FLAGS="-D$(say "$4" | sed 's/,/ -D/g')" TUNE_SOURCE="$2"
export TUNE_OUTPUT="$program.$(uname -n).$$"
trap 'rm -f "$TUNE_OUTPUT"' EXIT
trap exit TERM
mkdir -p "$1" && { [ -f "$1/source" ] || cp "$2" "$1/source"; } || exit 2
exec 9>"$program.lock" && flock 9
if [ ! -f "$program" ] && [ ! -f "$program.error" ]; then
    log=$(nice sh -c "$3" 2>&1 9>&-) || rm -f "$TUNE_OUTPUT"
    cmp -s "$2" "$1/source" || { say "$2 was changed during the search" >&2; exit 2; }
    mv "$TUNE_OUTPUT" "$program" 2>/dev/null && say "$program" && exit
    say "$log" | grep -m1 -e 'No space left' -e Killed >&2 && exit 2
    say "$log" | grep -m1 -E '(^|[ :])error[ :]|undefined ref' >"$program.error" ||
        say "${log:-the command wrote no \$TUNE_OUTPUT}" | tail -1 >"$program.error"
fi
[ -f "$program" ] && say "$program" && exit
cut -c-400 "$program.error" && [ -z "$IS_AHEAD" ] && rm "$program.error"
exit 1
