function __twinkern_offers
    twinkern --complete (commandline --current-process --cut-at-cursor | string collect) 2>/dev/null
end
# Where twinkern offers nothing, the shell offers files.
complete -c twinkern -n 'count (__twinkern_offers) >/dev/null' -f -a '(__twinkern_offers)'
