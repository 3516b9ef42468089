# Completion for bash, and for zsh after `bashcompinit`. The words come from
# vtidy's own help.

_vtidy() {
  local word=${COMP_WORDS[COMP_CWORD]} command=${COMP_WORDS[1]} words
  if ((COMP_CWORD == 1)); then
    words=$("$1" --help | awk '/^  [a-z-]/ { print $1 }')
  elif [[ $word == -* ]]; then
    words=$("$1" "$command" --help 2>/dev/null | grep -oE '^  --?[a-z-]+=?')
  elif [[ $command == explain ]]; then
    words=$("$1" explain | cut -d' ' -f1)
  elif [[ $command == refactor ]] && ((COMP_CWORD == 2)); then
    words=$("$1" refactor | awk '/^[a-z]/ { print $1 }')
  else
    return
  fi
  mapfile -t COMPREPLY < <(compgen -W "$words" -- "$word")
  if [[ ${COMPREPLY[0]-} == *= ]]; then
    compopt -o nospace 2>/dev/null
  fi
}

complete -o default -F _vtidy vtidy
