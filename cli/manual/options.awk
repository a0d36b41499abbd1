# Turns the entries of help.awk into what completion needs. For option n of subcommand s:
#   long[s, n], letter[s, n], about[s, n]
#   takes[s, n]    "" for no value, or files, folders, words, list or other
#   choices[s, n]  the words
# and option_count[s], summary[s], has_files[s] and operand[s].

function read_values(    line, key) {
    while ((getline line < values_file) > 0) {
        if (line ~ /^#/ || !match(line, /^[^ ]+ +[^ ]+ +/))
            continue
        split(line, key, " ")
        values[key[1], key[2]] = substr(line, RLENGTH + 1)
    }
}

# The start of a description, which is what fits beside a name in a menu.
function gist(description) {
    description = on_one_line(description)
    sub(/([;.:] | \((default|also):|:$).*/, "", description)
    return description
}

function set_value(s, n, placeholder, description,    option, words) {
    option = long[s, n]
    words = (s, option) in values ? values[s, option] : values["*", option]
    if (words ~ /<listed>/ && sub(/^[^\n]*\n/, "", description))
        listed[option] = on_one_line(description)
    sub(/<listed>/, listed[option], words)
    if (sub(/^<list> /, "", words))
        takes[s, n] = "list"
    else if (words == "<files>" || placeholder ~ /FILE|^OUT$/)
        takes[s, n] = "files"
    else if (words == "<folders>" || placeholder == "DIR")
        takes[s, n] = "folders"
    else
        takes[s, n] = words == "" ? "other" : "words"
    choices[s, n] = words
}

function add_option(s, spelling, description,    n, short, part) {
    if (spelling ~ /^-., /) {
        short = substr(spelling, 2, 1)
        spelling = substr(spelling, length("-x, ") + 1)
    }
    split(spelling, part, " ")
    if ((s, part[1]) in is_known)
        return
    is_known[s, part[1]] = 1
    n = ++option_count[s]
    long[s, n] = substr(part[1], 3)
    letter[s, n] = short
    about[s, n] = gist(description)
    if (part[2] != "")
        set_value(s, n, part[2], description)
    if (match(description, /\(also: --[a-z-]+/))
        add_option(s, substr(description, RSTART + 7, RLENGTH - 7), about[s, n])
}

# A form such as `tune sort` names its options only in the usage.
function add_options_of_usage(s, usage,    spelling) {
    has_files[s] = usage ~ /FILE/
    operand[s] = values[s, "operand"]
    while (match(usage, /\[--[a-z-]+( [A-Z]+)?/)) {
        spelling = substr(usage, RSTART + 1, RLENGTH - 1)
        usage = substr(usage, RSTART + RLENGTH)
        add_option(s, spelling, "")
    }
}

# In single quotes, which bash, zsh and fish read alike if there is no backslash within.
function quoted(words) {
    gsub(/\\/, "", words)
    gsub(/'/, "'\"'\"'", words)
    return "'" words "'"
}

END {
    read_values()
    for (i = 1; i <= entries; i++) {
        if (kind[i] == "item" && section[i] == "Commands")
            summary[term[i]] = text[i]
        else if (kind[i] == "item" && term[i] ~ /^-/)
            add_option(owner[i], term[i], text[i])
    }
    for (i = 1; i <= entries; i++)
        if (kind[i] == "usage" && owner[i] != "")
            add_options_of_usage(owner[i], text[i])
}
