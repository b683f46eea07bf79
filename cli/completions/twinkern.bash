# shellcheck shell=bash
# Where twinkern offers nothing, the shell offers files.
_twinkern() {
  local line=${COMP_LINE:0:COMP_POINT}
  local word=${line##*[[:space:]]}
  # Bash replaces only what follows the last = or : of a word.
  local kept=${word%"$2"}
  mapfile -t COMPREPLY < <("${1/#\~/$HOME}" --complete "$line" 2>/dev/null)
  if [[ ${COMPREPLY[0]:-} == *= ]]; then compopt -o nospace; fi
  COMPREPLY=("${COMPREPLY[@]#"$kept"}")
}
complete -o default -F _twinkern twinkern
