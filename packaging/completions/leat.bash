# Completes leat's commands and options in bash.
# shellcheck shell=bash

_leat() {
  local word=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local options choices=''
  case ${COMP_WORDS[1]} in
    check) options='--types --format' ;;
    fmt) options='--check' ;;
    test) options='--filter --junit --timeout --list --verbose' ;;
    mcp) options='--read --write --exec --env --net --no-net --audit --timeout --max-output' ;;
    lsp) options='--stdio' ;;
    explain | help | schema) options='' ;;
    *) options='--login --trace --read --write --exec --no-net --audit --version' ;;
  esac

  if [[ $previous == --exec ]]; then
    mapfile -t COMPREPLY < <(compgen -c -- "$word")
    return
  elif [[ $previous == --format ]]; then
    choices='text json'
  elif [[ $word == -* ]]; then
    choices="$options --help"
  elif ((COMP_CWORD == 1)); then
    choices='check explain fmt help lsp mcp schema test'
  fi
  mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
  # A script may have a name that starts like a command.
  if ((COMP_CWORD == 1)); then
    mapfile -t -O "${#COMPREPLY[@]}" COMPREPLY < <(compgen -f -- "$word")
  fi
}

complete -o default -o filenames -F _leat leat
