# shellcheck shell=bash
# Completes tenon's commands and options from its own help, and otherwise files.
_tenon() {
  local word=${COMP_WORDS[COMP_CWORD]} choices=
  if ((COMP_CWORD == 1)); then
    choices=$("$1" --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p')" --help --version"
  elif [[ $3 == --format ]]; then
    choices="npy pb"
  elif [[ $word == -* ]]; then
    choices=$("$1" "${COMP_WORDS[1]}" --help 2>/dev/null | sed -n 's/^  \(-. \[ \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
  fi
  COMPREPLY=()
  [[ -z $choices ]] || mapfile -t COMPREPLY < <(compgen -W "$choices" -- "$word")
}
complete -o default -F _tenon tenon
