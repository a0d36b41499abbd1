# Reads a command's help, in which "@ NAME" starts that of a subcommand, into entries 1 to `entries`:
#   owner[i]    the subcommand, or ""
#   kind[i]     usage, prose, heading, item or code
#   text[i]     its lines
#   term[i]     what an item describes, such as "-o, --output OUT"
#   section[i]  the heading that an item is under

function add(new_kind, new_text) {
    owner[++entries] = subcommand
    kind[entries] = open = new_kind
    text[entries] = new_text
    section[entries] = heading
}

function extend(line) {
    text[entries] = text[entries] "\n" line
}

function trimmed(line) {
    sub(/^ +/, "", line)
    return line
}

function on_one_line(lines) {
    gsub(/\n/, " ", lines)
    return lines
}

# An option's value is in capitals, since only one space may part it from the description.
function add_item(line,    size) {
    if (line ~ /^-/)
        size = match(line, /^(-[A-Za-z], )?--[a-z0-9-]+( [A-Z][^ ]*)?/) ? RLENGTH : 0
    else
        size = match(line, /^.*[^ ]  /) ? RLENGTH - 2 : index(line, " ") - 1
    add("item", trimmed(substr(line, size + 1)))
    term[entries] = substr(line, 1, size)
}

/^@ / { subcommands[++subcommand_count] = subcommand = $2; open = heading = ""; next }
!NF { open = heading = ""; next }
/^Usage: / { add("usage", substr($0, length("Usage: ") + 1)); next }
open == "usage" { extend(substr($0, length("Usage: ") + 1)); next }
/^[^ ]/ && open == "prose" { extend($0); next }
/^[^ ].*:$/ { heading = substr($0, 1, length($0) - 1); add("heading", heading); next }
/^[^ ]/ { add("prose", $0); next }
open == "code" { extend(substr($0, 3)); next }
heading == "" || heading ~ /^Example/ { add("code", substr($0, 3)); next }
/^(  [^ ]|      --)/ { add_item(trimmed($0)); next }
{ extend(trimmed($0)) }
