# Prints the options of options.awk as a completion for bash. It needs no bash-completion package.

function print_values(s,    n, pattern) {
    for (n = 1; n <= option_count[s]; n++) {
        if (takes[s, n] == "")
            continue
        pattern = s "/--" long[s, n] (letter[s, n] == "" ? "" : " | " s "/-" letter[s, n])
        print "    " pattern ") takes=" takes[s, n] \
            (takes[s, n] ~ /words|list/ ? " words=" quoted(choices[s, n]) : "") " ;;"
    }
}

function print_options(s,    n, all) {
    for (n = 1; n <= option_count[s]; n++)
        all = all (n > 1 ? " --" : "--") long[s, n]
    print "    " s "/-) words=" quoted(all) " ;;"
    if (has_files[s])
        print "    " s "/*) takes=files" (operand[s] == "" ? "" : " first=" operand[s]) " ;;"
}

END {
    for (i = 1; i <= subcommand_count; i++)
        names = names subcommands[i] " "
    print "# Generated from " name " --help."
    print "_" name "() {"
    print "    local current=$2 context=$3 takes=words words= first= before="
    print "    # bash makes a word of the = in --option=VALUE and ARG=VALUE."
    print "    [[ $context == = ]] && context=${COMP_WORDS[COMP_CWORD - 2]}"
    print "    [[ $current == = ]] && current="
    print "    [[ $current == -* ]] && context=-"
    print "    case ${COMP_WORDS[1]}/$context in"
    for (i = 1; i <= subcommand_count; i++) {
        print_values(subcommands[i])
        print_options(subcommands[i])
    }
    print "    help/help) words=" quoted(names) " ;;"
    print "    esac"
    print "    ((COMP_CWORD == 1)) && takes=words words=" quoted(names "help --help --version")
    print "    case $takes in"
    print "    files)"
    print "        compopt -o filenames"
    print "        ((COMP_CWORD == 2)) && words=$first"
    print "        ;;"
    print "    folders) compopt -o dirnames ;;"
    print "    list) [[ $current == *,* ]] && before=${current%,*}, current=${current##*,} ;;"
    print "    esac"
    print "    mapfile -t COMPREPLY < <(compgen -P \"$before\" -W \"$words\" -- \"$current\")"
    print "    if [[ $takes == files ]] && ((${#COMPREPLY[@]})); then"
    print "        mapfile -t -O \"${#COMPREPLY[@]}\" COMPREPLY < <(compgen -f -- \"$current\")"
    print "    elif [[ $takes == files ]]; then"
    print "        compopt -o default"
    print "    fi"
    print "}"
    print "complete -F _" name " " name
}
