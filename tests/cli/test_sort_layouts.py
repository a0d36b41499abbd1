"""How `shoal sort` finds a table's separator, quotes, line ends, encoding and header."""

import csv
import shlex
import subprocess
from types import SimpleNamespace

import pytest
from command import COMMAND, assert_fails, shoal, sort

HEADER = ["Größe", "note", "price"]
ROWS = [
    ["a", 'says "hi", twice; or\tnot|', "10"],
    ["b", "two\nlines", "9.5"],
    ["é", "", "1e1"],
    ["d", "three\r\nshort\rlines", "-2"],
]
IN_ORDER = [ROWS[3], ROWS[1], ROWS[0], ROWS[2]]


def lines_of(rows, **options):
    lines = []
    csv.writer(SimpleNamespace(write=lines.append), **options).writerows(rows)
    return [line.removesuffix("\r\n") for line in lines]


def written(rows, line_end="\n", **options):
    return "".join(line + line_end for line in lines_of(rows, **options))


@pytest.mark.parametrize("quoting", [csv.QUOTE_MINIMAL, csv.QUOTE_ALL])
@pytest.mark.parametrize("line_end", ["\n", "\r\n", "\r"])
@pytest.mark.parametrize("separator", ",;\t|")
def test_dialects(separator, line_end, quoting):
    given, wanted = (
        written([HEADER, *rows], line_end, delimiter=separator, quoting=quoting).encode()
        for rows in (ROWS, IN_ORDER)
    )
    assert sort("--by", " PRICE ", stdin=given) == wanted
    assert sort("--by", 3, stdin=given.removesuffix(line_end.encode())) == wanted


@pytest.mark.parametrize(
    ("encoding", "mark"),
    [("latin-1", "")] + [(e, m) for e in ("utf-8", "utf-16le", "utf-16be") for m in ("", "\ufeff")],
)
def test_encodings(encoding, mark):
    given, wanted = (
        (mark + written([HEADER, *rows], "\r\n")).encode(encoding) for rows in (ROWS, IN_ORDER)
    )
    assert sort("--by", "price,GRÖßE", stdin=given) == wanted
    assert (
        sort("--by", "größe", "--encoding", encoding, "--argsort", stdin=given) == b"0\n1\n3\n2\n"
    )


def test_long_utf16_keeps_every_surrogate():
    rows = [f"{i * 7919 % 20000},\U0001f600\ud800x\udc00\n" for i in range(20000)]
    given, wanted = (
        "".join(["n,face\n", *lines]).encode("utf-16", "surrogatepass")
        for lines in (rows, sorted(rows, key=lambda row: int(row.split(",")[0])))
    )
    assert sort("--by", "n", stdin=given) == wanted


# The options; what stays on top; a row that belongs second; one that belongs first; a footer.
LAYOUTS = [
    ("--by 2", "", "a,2\n", "b,1\n"),
    ("--by 1", "", "2,5\n", "1,7\n"),
    ("--by 2", "", "a;2,5\n", "b;1,5\n"),
    ("--by 2", "", "2024-01-01 10:00,2\n", "2024-01-02 10:00,1\n"),
    ("--by 2", "", "  1.0  2.0 3.0\n", " 10.0 -2.0 3.0\n"),
    ("--by 2", "", "a  12,345.5\n", "b  2,345.5\n"),
    ("--by 1", "", "2024-01-01 10:00\n", "2024-01-01 09:00\n"),
    ("--by 2", "Name;Price, EUR\n", "a;2,5\n", "b;1,5\n"),
    ("""--by '"price, eur":asc'""", "Name;Price, EUR\n", "a;2,5\n", "b;1,5\n"),
    ("--by 'unit price'", "name,Unit_Price \n", "a,2\n", "b,1\n"),
    ("--by time:utc:desc", "id,time:utc\n", "a,1\n", "b,2\n"),
    ("--by b", '"a", "b"\n', '"x, y", 2\n', '"z", 1\n'),
    ("--by b", "a,b,\n", "x,2,\n", "y,1,,\n"),
    ("--by b", "a,b,c\n", "x\n", "y,1,z\n"),
    ("--by b", "a,b\n", '5" pipe,2\n', '"big" pipe,1\n'),
    ("--by price", "Sales, by city, 2024\n\ncity,price\n", "a,2\n", "b,1\n"),
    ("--by 2", "Monthly report\ncity,price\n", "New York,2\n", "Los Angeles,1\n"),
    ("--by 3", "Report,,\n,,\nid,city,price\n", "1,a,2\n", "2,b,1\n"),
    ("--by temp", "Station,Oslo\nHeight,94\n\nday,temp\n", "1,2\n", "2,1\n"),
    ("--by 2", '# Source: "x\n# Exported: today\na,b\n', "x,2\n", "y,1\n"),
    ("--by y", "# x y\n", "1 2\n", "2 1\n"),
    ("--by pos", "##format\n#chrom\tpos\n", "x\t2\n", "y\t1\n"),
    ("--by b", "sep=:\na:b\n", "x:2\n", "y:1\n"),
    ("--by 2020", "country,2019,2020\n", "a,1,9000\n", "b,2,8000\n"),
    ("--by '#2'", ",0,1\n", "0,2.5,1\n", "1,1.5,2\n"),
    ("""--by '"1"'""", ",0,1\n", "0,1.5,2\n", "1,2.5,1\n"),
    ("--by city", "name,city\n", "a,Rome\n", "b,Oslo\n"),
    ("--by name", "name\n", "John Smith\n", "Jane Doe\n"),
    ("--by 'full name'", "Full name\n", "Smith, John\n", "Doe, Jane\n"),
    ("--by price", "city      price\n--------  -----\n", "New York     12\n", "Oslo          3\n"),
    ("--by 2", "city      unit price\n", "New York  12\n", "San Jose  3\n"),
    ("--by n", "name  m  n   k\n", "Zoë A 1      1\n", "B        10  2\n"),
    ("--by 'mounted on'", "Disk  Used Mounted on\n", "sda     10 /usr\n", "tmpfs    5 /dev\n"),
    ("--by price", "       city  price\n", "0  New York    2.5\n", "1      Oslo    1.5\n"),
    ("--by 3", "My own report\nMade today\nid  name  price\n", "1   Ann   2\n", "2   Bob   1\n"),
    ("--by size", "name size\n", '"a b"  2\n', "c \t 1\n"),
    ("--by b", "| a | b |\n|---|--:|\n", "| x | 2 |\n", "| y | 1 |\n"),
    ("--by 2", "a\r,b\r\n", "x\r,2\r\n", "y\r,1\r\n"),
    ("--by 2 -t :", "", "a,1:2\n", "b,2:1\n"),
    ("--by 2 -t comma --no-header", "", "1;b,d\n", "2;a,c\n"),
    ("--by 2 -t space --no-header", "", "a  c d\n", "b  a d\n"),
    ("--by 2 -t aligned --header 0", "", "a a  d\n", "b b  c\n"),
    ("-t none --no-header", "", "b,1\n", "a,2\n"),
    ("--by 2 --quote none", "", '"a,2\n', "b,1\n"),
    ("--by 2 --quote single", "", "'a,b',2\n", "c,1\n"),
    ("--by 2 --line-end lf", "a\rb,c\n", "x,2\n", "y,1\n"),
    ("--by 2 --line-end cr", "a,b\n", "x,2\r", "y,1\r"),
    ("--by 2 --header 1", "1,2\n", "3,1\n", "4,0\n"),
    ("--by b --header 2", '"Title\na,b\n', "x,2\n", "y,1\n"),
    ("--by b --top 2", "a,b\n-,kg\n", "x,2\n", "y,1\n"),
    ("--by 1 --no-header --top 1", "7\n", "2\n", "1\n"),
    ("--by b", "```csv\na,b\n", "x,\n", "y,1\n", "```\n"),
    ("--by b --footer 0", "a,b\n", "x,2\n", "Total,1\n"),
    ("--by -log_p", "a,-log p\n", "x,2\n", "y,1\n"),
    ("--by b --ragged", "a,b\n", "x,2,more\n", "y,1\n"),
    ("--by b --footer 2", "a,b\n", "x,2\n", "y,1\n", "Total,0\n\n(2 rows)\n\n"),
]


@pytest.mark.parametrize("case", LAYOUTS, ids=lambda case: case[0])
def test_layouts(case):
    words, top, second, first, *footer = case
    given, wanted = ("".join([top, *rows, *footer]) for rows in ((second, first), (first, second)))
    assert sort(*shlex.split(words), stdin=given.encode()).decode() == wanted


def test_blank_rows_are_dropped_and_not_counted():
    given = b"a,b\n\nx,2\n  \n,\ny,1\n,\r\n\n"
    assert sort("--by", "b", stdin=given) == b"a,b\ny,1\nx,2\n"
    assert sort("--by", "b", "--argsort", stdin=given) == b"1\n0\n"
    assert sort("--by", "b", "--first", 0, stdin=given) == b"a,b\n"


@pytest.mark.parametrize("given", [b"", b"a,b\n"])
def test_no_rows(given):
    assert sort("--by", "b", stdin=given) == given
    assert sort("--by", 2, "--argsort", stdin=given) == b""
    assert sort("--by", "b", "--check", stdin=given) == b""


@pytest.mark.parametrize(
    ("words", "given", "wanted", "phrase"),
    [
        ("--by 2", "x,y\na,d\nb,c\n", "x,y\nb,c\na,d\n", "line 1: 'x,y' stays on top as a header"),
        ("", "Prices\nprice\n2\n1\n", "Prices\nprice\n1\n2\n", "give --header 2 to confirm"),
        ("--by 1", "Report\n2,a\n1,b\n", "Report\n1,b\n2,a\n", "stays on top as a title"),
        ("", 'Prices\n""\nx\n3\n2\n1\n', 'Prices\n""\nx\n1\n2\n3\n', "--header 3"),
        ("", "0x10\n2\n1\n", "0x10\n1\n2\n", "line 1: '0x10' stays on top"),
        ("--by b -r", "a,b\nx,1\nTotal,2\n", "a,b\nTotal,2\nx,1\n", "--footer 1 to keep it last"),
        ("--by 2", ",city\n0,b\n1,a\n", ",city\n1,a\n0,b\n", "--no-header"),
    ],
)
def test_a_doubtful_header_or_footer_gets_a_note(words, given, wanted, phrase):
    result = shoal("sort", *words.split(), stdin=given.encode())
    assert (result.returncode, result.stdout.decode()) == (0, wanted)
    assert phrase in result.stderr.decode()


@pytest.mark.parametrize(
    ("words", "given", "phrase"),
    [
        ("--by cost", "id,Größe\n1,2\n", "no column 'cost'; the columns are 1 'id', 2 'Größe'"),
        ("--by -b", "a,b\n1,2\n", "no column '-b'; to sort downwards, write KEY:desc"),
        ("--by a,-2", "a,2\n1,2\n", "no column '-2'; to sort downwards"),
        ("--by b:descending", "a,b\n1,2\n", "a key may end in :desc"),
        ("--by cost", "a,b\n", "no column 'cost'"),
        ("--by rome", "a,b\nx,1\nRome,2\ny,3\n", "no column 'rome'"),
        ("--by 3", "1,a\n2,b\n", "no column '3'; there is no header"),
        ("--by 0", "a,b\n1,2\n", "no column '0'"),
        ("--by a", "a,b,a \n1,2,3\n", "columns 1 and 3 are both named 'a'"),
        ("--by 1", ",0,1\n0,1.5,2\n1,2.5,1\n", "name of column 3 and the number of another"),
        ("--by 2", "1;b,d\n2;a,c\n", "give --separator semicolon or --separator comma"),
        (
            "--by b",
            "a,b\nx,1\nSmith, J,2\ny,3\n",
            "line 3: 'Smith, J,2' has 3 cells, but the header",
        ),
        ("--by c", "a b c\n1 2 3\n4 6\n7 8 9\n", "line 3: '4 6' has 2 cells"),
        ("--by c", "a  b  c\n4     6\n" + "1  2  3\n" * 300 + "1234567\n", "not aligned"),
        ("--by b", 'a,b\n"x\ny",1\n"z,2\nw,3\n', "line 4: '\"z,2': a quote is not closed"),
        ("--by b", 'a,b\n"z,2\nw,3\n"v",4\n', "line 2: '\"z,2': a quote is not closed"),
        ("--by b", '"a,b\n1,2\n', "line 1: '\"a,b': a quote is not closed"),
        ("--by b --header 9", "a,b\n1,2\n", "the text ends before the line that --header gives"),
    ],
)
def test_refusals(words, given, phrase):
    assert_fails(shoal("sort", *words.split(), stdin=given.encode()), 2, phrase)


def test_the_limit_on_columns():
    rows = [b"%d" % key + b"," * 999_998 + b",%d\n" % -key for key in (1, 2)]
    assert sort("--by", 1_000_000, "-t,", stdin=b"".join(rows)) == rows[1] + rows[0]
    result = shoal("sort", "--by", 1, "-t,", stdin=rows[0] + b"," + rows[1])
    assert_fails(result, 2, "line 2", "limit of 1,000,000 columns")


def test_the_limit_on_a_row(tmp_path):
    path = tmp_path / "long"
    flags = [path, "--by", 1, "-t,", "--no-header", "--argsort"]
    path.write_bytes(b"2,a\n1," + b"x" * (2**26 - 3) + b"\n")
    assert sort(*flags) == b"1\n0\n"
    path.write_bytes(b"2,a\n1," + b"x" * (2**26 - 2) + b"\n")
    assert_fails(shoal("sort", *flags), 2, "line 2", "limit of 64 MiB")


@pytest.mark.parametrize(("byte", "phrase"), [(b"7", b"limit of 64 MiB"), (b"\0", b"is not text")])
def test_an_endless_line_is_refused(byte, phrase):
    pipe = subprocess.PIPE
    with subprocess.Popen([COMMAND, "sort"], stdin=pipe, stderr=pipe, bufsize=0) as process:
        with pytest.raises(BrokenPipeError):
            for _ in range(200):
                process.stdin.write(byte * 2**20)
        assert phrase in process.stderr.read()
    assert process.returncode == 2
