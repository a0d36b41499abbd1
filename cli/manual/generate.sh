#!/bin/sh
# Usage: generate.sh NAME VERSION HELP FOLDER [SHELL...]
# Writes a command's man page into FOLDER, and its completion for each SHELL. HELP is the command
# itself, which is asked for its help and each subcommand's, or a .txt file with the help.
set -eu

name=$1 version=$2 source=$3 folder=$4
shift 4
here=$(dirname "$0")
help=$folder/$name.txt

# A variable with a bad value would be reported in place of the help.
help_of() {
    env -i LD_LIBRARY_PATH="${LD_LIBRARY_PATH-}" "$source" "$@" --help
}

ask_command() {
    help_of >"$help"
    subcommands=$(awk '/^Commands:/ { on = 1; next } !NF { on = 0 } on { print $1 }' "$help")
    for subcommand in $subcommands; do
        echo "@ $subcommand"
        help_of "$subcommand"
    done >>"$help"
}

convert() {
    awk -v name="$name" -v version="$version" -v values_file="$here/values.txt" \
        -f "$here/help.awk" "$@" "$help"
}

mkdir -p "$folder"
case $source in
*.txt) cat "$source" >"$help" ;;
*) ask_command ;;
esac

convert -f "$here/man.awk" >"$folder/$name.1"
cat "$here/$name.roff" >>"$folder/$name.1"
for shell; do
    convert -f "$here/options.awk" -f "$here/$shell.awk" >"$folder/$name.$shell"
done
