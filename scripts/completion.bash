# Bash completion for warpgauge and the benchmarks. It reads their --help, so it also serves a
# benchmark of your own: complete -F _warpgauge bench_mine

_warpgauge_offer() {
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen "$@" -- "$word")
    [[ ${COMPREPLY[0]} != *= ]] || compopt -o nospace 2>/dev/null
}

_warpgauge_offer_files() {
    compopt -o filenames 2>/dev/null
    _warpgauge_offer -f
}

_warpgauge_suites() {
    grep -ls '^benchmarks:' "${BASH_SOURCE[0]%/*}"/../../warpgauge/configs/*.yaml |
        sed 's|.*/||; s|\.yaml$||'
}

_warpgauge() {
    local word=$2 at=$COMP_CWORD help hint
    local -a command=("${1/#\~/$HOME}")
    local -x LC_ALL=C ARGP_HELP_FMT=rmargin=500
    COMPREPLY=()
    if [[ ${1##*/} == warpgauge ]]; then
        if ((at == 1)); then
            help=$("${command[@]}" --help 2>/dev/null)
            _warpgauge_offer -W "--help --version $(sed -n 's/^  \([a-z][^ ]*\) .*/\1/p' <<<"$help")"
            return 0
        fi
        command+=("${COMP_WORDS[1]}")
    fi
    help=$("${command[@]}" --help 2>/dev/null)

    # Bash makes a word of the = in --option=value.
    [[ ${COMP_WORDS[at]} != = ]] || word='' at=$((at + 1))
    [[ ${COMP_WORDS[at - 1]} != = ]] || at=$((at - 1))
    local option=${COMP_WORDS[at - 1]}
    [[ ! $option =~ ^--?[[:alnum:]_-]+$ ]] ||
        hint=$(sed -n "s/^ *\(\(-., \)\?${option//[_-]/[_-]}\|$option, --[^ =]*\)=\([^ ]*\).*/\3/p" <<<"$help")

    case $hint in
    '')
        if [[ $word == -* ]]; then
            _warpgauge_offer -W "$(sed -n 's/^ *\(-., \)\?\(--[[:alnum:]_-]*=\?\).*/\2/p' <<<"$help")"
        elif ((${#command[@]} > 1)); then
            [[ ${help%%$'\n'*} != *SUITE* ]] || _warpgauge_offer -W "$(_warpgauge_suites)"
            _warpgauge_offer_files
        fi
        ;;
    SUITE)
        _warpgauge_offer -W "$(_warpgauge_suites)"
        _warpgauge_offer_files
        ;;
    *FILE* | DIR) _warpgauge_offer_files ;;
    NAME=VALUES) _warpgauge_offer -W "$(sed -n '/^Axes/,/^$/s/^  \([^ ]*\) .*/\1=/p' <<<"$help")" ;;
    *'|'*) _warpgauge_offer -W "$(tr '|' '\n' <<<"$hint" | grep -v '[[:upper:]]')" ;;
    esac
    return 0
}
