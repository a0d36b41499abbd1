# Prints the entries of help.awk as a man page.

function replaced(words, old, new,    done, at) {
    while ((at = index(words, old)) > 0) {
        done = done substr(words, 1, at - 1) new
        words = substr(words, at + length(old))
    }
    return done words
}

# Characters that a reader may copy into a shell must stay ASCII.
function roff(words) {
    words = replaced(words, "\\", "\\e")
    words = replaced(words, "-", "\\-")
    words = replaced(words, "'", "\\(aq")
    words = replaced(words, "`", "\\(ga")
    words = replaced(words, "^", "\\(ha")
    return replaced(words ~ /^\./ ? "\\&" words : words, "\n.", "\n\\&.")
}

function print_entry(i) {
    if (kind[i] == "heading")
        print ".PP\n.B " roff(text[i])
    else if (kind[i] == "item")
        print ".TP\n\\fB" roff(term[i]) "\\fR\n" roff(text[i])
    else if (kind[i] == "prose")
        print ".PP\n" roff(text[i])
    else
        print ".PP\n.nf\n" roff(text[i]) "\n.fi"
}

# Prints the items below heading `first`, unless an earlier subcommand had the same. Returns the last.
function print_items(first,    last, all, i) {
    for (last = first; kind[last + 1] == "item"; last++)
        all = all term[last + 1] text[last + 1]
    if (last > first && all in first_owner) {
        print ".PP\nAs for \\fB" name " " first_owner[all] "\\fR."
        return last
    }
    first_owner[all] = owner[first]
    for (i = first + 1; i <= last; i++)
        print_entry(i)
    return last
}

function print_subcommand(subcommand,    i) {
    print ".SH " toupper(roff(name " " subcommand))
    for (i = 1; i <= entries; i++) {
        if (owner[i] != subcommand)
            continue
        if (kind[i] == "usage")
            print ".nf\n" roff(text[i]) "\n.fi"
        else
            print_entry(i)
        if (kind[i] == "heading")
            i = print_items(i)
    }
}

# The sections of the command's own help, with its subcommands before the environment.
function print_command(    i, n) {
    for (i = 1; i <= entries && owner[i] == ""; i++) {
        if (kind[i] == "usage") {
            print ".SH SYNOPSIS\n.nf\n" roff(text[i]) "\n.fi"
        } else if (kind[i] == "heading") {
            if (text[i] == "Environment")
                for (n = 1; n <= subcommand_count; n++)
                    print_subcommand(subcommands[n])
            print ".SH " toupper(roff(text[i]))
        } else if (kind[i] == "code") {
            print ".nf\n" roff(text[i]) "\n.fi"
        } else if (sub(/^Exit codes: /, "", text[i])) {
            print ".SH EXIT STATUS\n" roff(text[i])
        } else if (kind[i] == "prose" && kind[i - 1] == "usage") {
            print ".SH DESCRIPTION\n" roff(text[i])
        } else {
            print_entry(i)
        }
    }
}

END {
    purpose["shoal"] = "sort files, and run, check and tune data-parallel kernels"
    purpose["shoal-mpi"] = "sort an array with many processes or machines"
    print ".\\\" Generated from " name " --help."
    print ".TH " toupper(name) " 1 \"\" \"shoal " version "\" \"User Commands\"\n.nh\n.ad l"
    print ".SH NAME\n" roff(name) " \\- " purpose[name]
    print_command()
}
