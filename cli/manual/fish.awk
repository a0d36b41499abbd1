# Prints the options of options.awk as a completion for fish.

function value_of(s, n) {
    if (takes[s, n] == "" || takes[s, n] == "files")
        return takes[s, n] == "" ? "" : " -r -F"
    if (takes[s, n] == "folders")
        return " -x -a '(__fish_complete_directories)'"
    if (takes[s, n] == "list")
        return " -x -a " quoted("(__fish_append , " choices[s, n] ")")
    return takes[s, n] == "words" ? " -x -a " quoted(choices[s, n]) : " -x"
}

END {
    print "# Generated from " name " --help."
    print "function __" name "_after\n    set -l words (commandline -opc)"
    print "    contains -- \"$words[2]\" $argv\nend"
    start = "complete -c " name
    print start " -f"
    print start " -n '__" name "_after \"\"' -l help -l version"
    for (i = 1; i <= subcommand_count; i++) {
        s = subcommands[i]
        print start " -n '__" name "_after \"\" help' -a " s " -d " quoted(summary[s])
        within = start " -n '__" name "_after " s "'"
        if (has_files[s])
            print within " -F" (operand[s] == "" ? "" : " -a " operand[s])
        for (n = 1; n <= option_count[s]; n++)
            print within (letter[s, n] == "" ? "" : " -s " letter[s, n]) " -l " long[s, n] \
                value_of(s, n) " -d " quoted(about[s, n])
    }
}
