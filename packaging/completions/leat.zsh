#compdef leat
# Completes leat's commands and options in zsh.

local -a specifications confining=(
  '*--read[allow reading here]:path:_files'
  '*--write[allow writing here]:path:_files'
  '*--exec[allow this program]:program:_command_names -e'
  '--audit[record events in this file]:file:_files'
)

case $words[2] in
  check) specifications=('--types[print top-level types]' '--format:format:(text json)') ;;
  fmt) specifications=('--check[change nothing]') ;;
  mcp) specifications=($confining '--net[allow the network]' '*--env:variable:_parameters') ;;
  test) specifications=('--filter:name:' '--junit[write JUnit XML here]:file:_files') ;;
  explain | help | lsp | schema) ;;
  *)
    specifications=(
      $confining
      '-c[run this text]:text:'
      '-i[run a session without a terminal]'
      '-l[start as a login shell]'
      '--trace[print each program as it starts]'
      '--no-net[allow no sockets]'
      '--engine[serve another leat process]'
      '--version[print the version]'
      '1: :{compadd check explain fmt help lsp mcp schema test; _files}'
    )
    ;;
esac

_arguments $specifications '--help[print a summary]' '*:file:_files'
