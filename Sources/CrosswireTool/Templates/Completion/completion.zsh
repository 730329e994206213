#compdef swift-crosswire
# Written by 'swift-crosswire completion zsh'.
_swift-crosswire() {
  local -a subcommands=(
    COMMANDS
  )
  if ((CURRENT == 2)); then
    _describe command subcommands
    return
  fi
  shift words
  ((CURRENT--))
  case $words[1] in
    # CASES
  esac
}

# The file works both from a folder in $fpath and when it is sourced.
if [[ $funcstack[1] == _swift-crosswire ]]; then
  _swift-crosswire "$@"
else
  compdef _swift-crosswire swift-crosswire
fi
