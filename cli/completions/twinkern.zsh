#compdef twinkern
_twinkern() {
  local -a found
  found=(${(f)"$(${~words[1]} --complete "${words[1,CURRENT-1]} $PREFIX" 2>/dev/null)"})
  if (($#found == 0)); then
    _files
  elif [[ $found[1] == *= ]]; then
    compadd -Q -S '' -a found
  else
    compadd -a found
  fi
}
# This file is either sourced, or loaded from fpath as the function itself.
if [[ $funcstack[1] == _twinkern ]]; then _twinkern "$@"; else compdef _twinkern twinkern; fi
