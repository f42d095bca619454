# Completes leat's commands and options in fish.

set -l commands check explain fmt help lsp mcp schema test
set -l running "not __fish_seen_subcommand_from $commands"
set -l confining "$running; or __fish_seen_subcommand_from mcp"

complete -c leat -n __fish_use_subcommand -a check -d 'Report every error, and run nothing'
complete -c leat -n __fish_use_subcommand -a explain -d 'Explain an error code'
complete -c leat -n __fish_use_subcommand -a fmt -d 'Format scripts'
complete -c leat -n __fish_use_subcommand -a help -d 'Describe a function of the library'
complete -c leat -n __fish_use_subcommand -a lsp -d 'Serve an editor'
complete -c leat -n __fish_use_subcommand -a mcp -d 'Serve a coding agent'
complete -c leat -n __fish_use_subcommand -a schema -d 'Print the schema that a script implies'
complete -c leat -n __fish_use_subcommand -a test -d 'Run tests'

complete -c leat -l help -d 'Print a summary'
complete -c leat -n $running -s c -x -d 'Run this text'
complete -c leat -n $running -s i -d 'Run a session without a terminal'
complete -c leat -n $running -s l -l login -d 'Start as a login shell'
complete -c leat -n $running -l trace -d 'Print each program as it starts'
complete -c leat -n $confining -l no-net -d 'Allow no sockets'
complete -c leat -n $running -l version -d 'Print the version'
complete -c leat -n $confining -l read -r -d 'Allow reading here'
complete -c leat -n $confining -l write -r -d 'Allow writing here'
complete -c leat -n $confining -l exec -x -a '(__fish_complete_command)' -d 'Allow this program'
complete -c leat -n $confining -l audit -r -d 'Record events in this file'

complete -c leat -n '__fish_seen_subcommand_from check' -l types -d 'Print top-level types'
complete -c leat -n '__fish_seen_subcommand_from check' -l format -x -a 'text json'
complete -c leat -n '__fish_seen_subcommand_from fmt' -l check -d 'Change nothing'
complete -c leat -n '__fish_seen_subcommand_from lsp' -l stdio -d 'Use the standard streams'
complete -c leat -n '__fish_seen_subcommand_from mcp test' -l timeout -x -d 'Seconds for each'
complete -c leat -n '__fish_seen_subcommand_from mcp' -l max-output -x -d 'Bytes to keep'
complete -c leat -n '__fish_seen_subcommand_from mcp' -l net -d 'Allow the network'
complete -c leat -n '__fish_seen_subcommand_from mcp' -l env -x -d 'Pass this variable on'
complete -c leat -n '__fish_seen_subcommand_from test' -l filter -x -d 'Only tests named so'
complete -c leat -n '__fish_seen_subcommand_from test' -l junit -r -d 'Write JUnit XML here'
complete -c leat -n '__fish_seen_subcommand_from test' -l list -d 'Name the tests'
complete -c leat -n '__fish_seen_subcommand_from test' -l verbose -d 'Show all output'
