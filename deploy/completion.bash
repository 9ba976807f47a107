# shellcheck shell=bash
# Completion for faultline(1). It reads --help, so it always matches the program that is installed.

_faultline() {
    local program=${1/#\~/$HOME} word=$2 words=''

    if [ "$COMP_CWORD" = 1 ]; then
        words="--help --version $("$program" --help 2>/dev/null | sed -n 's/^  \([a-z]\+\) .*/\1/p')"
    elif [[ $word == -* ]]; then
        words=$("$program" "${COMP_WORDS[1]}" --help 2>/dev/null |
            sed -n 's/^  \(-., \)\?\(--[a-z0-9-]\+\).*/\2/p')
    fi
    mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
}

complete -o default -F _faultline faultline
