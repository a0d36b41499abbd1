# Prints the options of options.awk as a completion for zsh.

function action(s, n) {
    if (takes[s, n] == "files")
        return "{compset -P \"*=\"; _files}"
    if (takes[s, n] == "folders")
        return "_files -/"
    if (takes[s, n] == "list")
        return "_values -s , value " choices[s, n]
    return takes[s, n] == "words" ? "(" choices[s, n] ")" : " "
}

function print_option(s, n,    words, value) {
    words = about[s, n]
    gsub(/\[[^]]*\]/, "", words)
    words = words == "" ? "" : "[" words "]"
    value = takes[s, n] == "" ? "" : ":value:" action(s, n)
    print "        " quoted("*--" long[s, n] (value == "" ? "" : "=") words value)
    if (letter[s, n] != "")
        print "        " quoted("*-" letter[s, n] (value == "" ? "" : "+") words value)
}

END {
    print "#compdef " name "\n# Generated from " name " --help."
    print "local -a options subcommands=("
    for (i = 1; i <= subcommand_count; i++)
        print "    " quoted(subcommands[i] ":" summary[subcommands[i]])
    print ")"
    print "if ((CURRENT == 2)) || [[ $words[2] == help ]]; then"
    print "    [[ $PREFIX == -* ]] && subcommands=(--help --version)"
    print "    _describe command subcommands\n    return\nfi"
    print "shift words\n((CURRENT--))\ncase $words[1] in"
    for (i = 1; i <= subcommand_count; i++) {
        s = subcommands[i]
        print s ")\n    options=("
        for (n = 1; n <= option_count[s]; n++)
            print_option(s, n)
        if (operand[s] != "")
            print "        " quoted("1:file:{compadd " operand[s] "; _files}")
        if (has_files[s])
            print "        " quoted("*:file:{compset -P \"*=\"; _files}")
        print "    ) ;;"
    }
    print "*) return 1 ;;\nesac\n_arguments -s $options"
}
