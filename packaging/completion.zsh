#compdef tenon
# Completes tenon's commands and options from its own help, and otherwise files.
if ((CURRENT == 2)); then
  compadd -- $($words[1] --help | sed -n '/^Commands:/,/^$/s/^  \([a-z-]*\) .*/\1/p') --help --version
elif [[ $words[CURRENT-1] == --format ]]; then
  compadd -- npy pb
elif [[ $words[CURRENT] == -* ]]; then
  compadd -- $($words[1] $words[2] --help 2>/dev/null | sed -n 's/^  \(-. \[ \)\{0,1\}\(--[a-z0-9-]*\).*/\2/p')
else
  _files
fi
