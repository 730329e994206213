# Written by 'swift-crosswire completion bash'.
_swift_crosswire() {
  local current=${COMP_WORDS[COMP_CWORD]} previous=${COMP_WORDS[COMP_CWORD - 1]}
  local words='' options='' operands=''
  # Bash splits --format=json into three words.
  if [[ $current == = ]]; then
    current=''
  elif [[ $previous == = ]]; then
    previous=${COMP_WORDS[COMP_CWORD - 2]}
  fi
  case ${COMP_WORDS[1]}:$previous in
    # CASES
  esac
  if ((COMP_CWORD == 1)); then
    words=COMMANDS
  elif [[ $current == -* ]]; then
    words=$options
  elif ((COMP_CWORD == 2)); then
    words=$operands
  fi
  COMPREPLY=($(compgen -W "$words" -- "$current"))
}
# With nothing to offer, Bash completes a path.
complete -o default -F _swift_crosswire swift-crosswire
