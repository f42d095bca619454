#compdef leat
# Completes leat's commands and options in zsh.

local -a specifications confining=(
  '*--read[allow reading here]:path:_files'
  '*--write[allow writing here]:path:_files'
  '*--exec[allow this program]:program:_command_names -e'
  '--no-net[allow no sockets]'
  '--audit[record events in this file]:file:_files'
)

case $words[2] in
  check) specifications=('--types[print top-level types]' '--format:format:(text json)') ;;
  fmt) specifications=('--check[change nothing]') ;;
  lsp) specifications=('--stdio[use the standard streams]') ;;
  mcp)
    specifications=(
      $confining
      '--net[allow the network]'
      '*--env[pass this variable on]:variable:_parameters'
      '--timeout[seconds for each run]:seconds:'
      '--max-output[bytes to keep]:bytes:'
    )
    ;;
  test)
    specifications=(
      '*--filter[only tests named so]:name:'
      '--junit[write JUnit XML here]:file:_files'
      '--timeout[seconds for each test]:seconds:'
      '--list[name the tests]'
      '--verbose[show all output]'
    )
    ;;
  explain | help | schema) ;;
  *)
    specifications=(
      $confining
      '-c[run this text]:text:'
      '-i[run a session without a terminal]'
      {-l,--login}'[start as a login shell]'
      '--trace[print each program as it starts]'
      '--version[print the version]'
      '1: :{compadd check explain fmt help lsp mcp schema test; _files}'
    )
    ;;
esac

_arguments $specifications '--help[print a summary]' '*:file:_files'
