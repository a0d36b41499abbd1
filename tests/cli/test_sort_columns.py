"""How `shoal sort` reads and orders a table's cells, against Python's csv, decimal and datetime."""

import csv
import random
import shlex
import subprocess
from datetime import UTC, datetime, timedelta, timezone
from decimal import Decimal

import pytest
from command import COMMAND, assert_fails, shoal, sort
from test_sort_layouts import lines_of, written


def table(cells, separator=";"):
    return written([("id", "v"), *enumerate(cells)], delimiter=separator).encode()


def order_of(cells, words="--by v", separator=";"):
    output = sort(*shlex.split(words), "--argsort", stdin=table(cells, separator))
    return [int(line) for line in output.split()]


ASCENDING = [
    ["-inf", "-1e3", "007", "+8", "010", "9007199254740992", "9007199254740993", "Inf", "NA"],
    ["-2,5", "0,125", "1,234", "1,5", "1.000", "1.234,5", "2e4"],
    ["1.5", "999", "1,234", "12,34,567", "2,000,000.25"],
    ["999,5", "1 000", "1\u00a0001,5", "1\u202f002", "1'003"],
    ["($1,200.00)", "-$5", "$-4", "3-", "\u22122", "0", "$0.99", "7", "$ 8", "9$"],
    ["9,5 €", "10 €", "€11"],
    ["-5%", "0", "7.5 %", "100%"],
    ["1,234", "2,345", "10,000"],
    ["1999-12-31", "2000-01", "2000/1/2", "20000102T0001", "2000-01-02 00:01:00.5", "N/A"],
    ["2024-01-01T05:00+05:30", "2024-01-01T00:00Z", "2023-12-31 19:30-0500", "2024-01-01T02+01"],
    ["2024-01-01T00:00:00.1234567891", "2024-01-01T00:00:00.1234567892", "2024-01-01T24:00"],
    ["02/01/2020", "01/02/2020", "13/02/2020"],
    ["01/02/2020", "02/01/2020", "2/13/2020 12:05 AM", "2/13/2020 11:00 am", "2/13/2020 12:00 PM"],
    ["31.12.99", "01.01.00"],
    ["01/01/2020", "02/02/2020", "01/01/2021"],
    ["31-Jan-24", "Feb 1st, 2024", "2 February 2024", "Mar 2024", "Sun, 1 Sept. 2024 10:00"],
    ["10/Oct/2000:13:55:36 -0700", "Tue Oct 10 21:00:00 UTC 2000", "11 Oct 2000 00:00 GMT"],
    ["9:30", "10:00:01", "1:00 PM", "100:00:00"],
    ["Zoo", "a", 'a"', 'a""', "a#", "abcdefg", "abcdefg\1", "abcdefgh", "é", "null"],
]


@pytest.mark.parametrize("cells", ASCENDING, ids=lambda cells: cells[0])
def test_spellings(cells):
    assert order_of(cells[::-1]) == list(reversed(range(len(cells))))


def test_currency_signs_in_latin_1():
    given = "a;v\nx;1\xa0200,5 £\ny;£30\n".encode("latin-1")
    assert sort("--by", "v", "--argsort", stdin=given) == b"1\n0\n"


def test_instants_across_centuries_and_offsets():
    rng = random.Random(3)
    starts = [datetime(year, 2, 27, tzinfo=UTC) for year in (4, 1900, 2000, 2023, 9999)]
    starts += [datetime(year, 12, 30, tzinfo=UTC) for year in (1900, 2000, 2023, 2024)]
    moments = [
        (rng.choice(starts) + timedelta(minutes=rng.randrange(5000))).astimezone(
            timezone(timedelta(minutes=rng.randrange(-720, 720, 15)))
        )
        for _ in range(3000)
    ]
    wanted = sorted(range(len(moments)), key=moments.__getitem__)
    assert order_of([moment.isoformat() for moment in moments]) == wanted


# The cells; what the message says; the options that it offers, and the order under each.
DOUBTS = [
    (
        ["5", "1,234"],
        "line 3, column 2 (v): '1,234' can be read two ways",
        {"--decimal point": [0, 1], "--decimal comma": [1, 0]},
    ),
    (["1.234", "5"], "line 2, column 2 (v): '1.234'", {"--decimal comma": [1, 0]}),
    (["1,000", "1"], "'1,000' can be read two ways", {"--decimal comma": [0, 1]}),
    (
        ["03/04/2020", "04/03/2020"],
        "can be read two ways",
        {"--dates dmy": [1, 0], "--dates mdy": [0, 1]},
    ),
    (["20-01-31", "21-01-30"], "can be read two ways", {"--dates ymd": [0, 1]}),
    (
        ["10", "many", "9"],
        "line 3, column 2 (v): 'many' is not a number, unlike '10' in line 2",
        {"--by 'v:number'": [2, 0, 1], "--by 'v:text'": [0, 2, 1]},
    ),
    (["2023-02-29", "2023-02-28"], "'2023-02-29' is not a date", {"--by 'v:date'": [1, 0]}),
    (["2,5", "1.5"], "'1.5' is spelled in a way that contradicts '2,5'", {"--by 'v:text'": [1, 0]}),
    (["13/01/2020", "01/13/2020"], "contradicts", {"--by 'v:text'": [1, 0]}),
    (["2020-01-01", "5"], "contradicts", {"--by 'v:text'": [0, 1]}),
    (["$5", "€4"], "'€4' differs in its currency", {"--by 'v:number'": [1, 0]}),
    (["0.7", "50%"], "percent sign", {"--by 'v:number'": [1, 0]}),
    (["2024-01-01 10:00", "2024-01-01 10:30+01"], "offset", {"--by 'v:date'": [1, 0]}),
]


@pytest.mark.parametrize(("cells", "phrase", "remedies"), DOUBTS, ids=lambda value: str(value)[:20])
def test_doubts_name_what_settles_them(cells, phrase, remedies):
    for flags in ([], ["--check"], ["--first", 1]):
        assert_fails(shoal("sort", "--by", "v", *flags, stdin=table(cells)), 2, phrase, *remedies)
    for words, order in remedies.items():
        assert order_of(cells, words if "--by" in words else "--by v " + words) == order


def test_a_doubt_that_only_a_tie_reveals():
    result = shoal("sort", "--by", "a,b", stdin=b"a;b\n1,000;1\n1;2\n")
    assert_fails(result, 2, "line 2, column 1 (a): '1,000'")
    assert sort("--by", "b,a", "--argsort", stdin=b"a;b\n1,500;1\n2;2\n") == b"0\n1\n"


def test_a_flag_that_the_cells_contradict():
    result = shoal("sort", "--by", "v", "--decimal", "point", stdin=table(["1", "2,5"]))
    assert_fails(result, 2, "line 3", "'2,5' fits only --decimal comma")
    assert_fails(shoal("sort", "--by", "v:date", stdin=table(["1"])), 2, "nor is any other cell")


@pytest.mark.parametrize(
    ("cells", "separator", "phrase"),
    [(["1.234", "5"], "\t", "--decimal comma if"), (["12 kg", "5 kg"], ",", "by its bytes")],
)
def test_mild_doubts_get_a_note(cells, separator, phrase):
    given = table(cells, separator)
    result = shoal("sort", "--by", "v", stdin=given)
    assert (result.returncode, result.stdout) == (0, given)
    assert phrase in result.stderr.decode()


def test_a_point_between_commas_is_a_decimal_point():
    assert order_of(["5", "1.234"], separator=",") == [1, 0]


def test_missing_cells():
    cells = ["", "2", "null", "-999", "NaN"]
    assert order_of(cells) == [3, 1, 0, 2, 4]
    assert order_of(cells, "--by v:desc") == [1, 3, 0, 2, 4]
    assert order_of(cells, "--by v -r --missing-first") == [0, 2, 4, 1, 3]
    assert order_of(cells, "--by v --missing -999,nan,NULL") == [1, 0, 2, 3, 4]
    assert order_of(["US", "", "NA"], "--by v --missing ''") == [2, 0, 1]


@pytest.mark.parametrize(
    ("usual", "late", "place"),
    [("1,500", "2,5", -1), ("01/02/2020", "01/13/2020", -1), ("NA", "z", 0)],
)
def test_the_last_cell_settles_a_long_column(usual, late, place):
    order = order_of([usual] * 30_000 + [late], "--by v --threads 3")
    assert order.pop(place) == 30_000
    assert order == list(range(30_000))


def test_the_first_fault_of_many_is_named():
    cells = [str(i) for i in range(60_000)]
    cells[25_000], cells[50_000] = "first", "second"
    result = shoal("sort", "--by", "v", "--threads", 4, stdin=table(cells))
    assert_fails(result, 2, "line 25002, column 2 (v): 'first'")


@pytest.fixture(scope="module")
def large(tmp_path_factory):
    """Long and short ties in every column, and quoted lines that look like rows."""
    rng = random.Random(4)
    stems = ["", "Saint-", "Saint-Jean-de-", 'The "Old" Town, ', "x" * 50]
    cities = [
        rng.choice(stems) + "".join(rng.choices("abé", k=rng.randrange(9))) for _ in range(300)
    ]
    cities += ["Saint-Jean-de-Luz"] * 300
    notes = ["", "plain", "a,1,b\n" * 9, '\n"",2,""\n', "\n"]
    rows = [
        [
            rng.choice(cities).strip(),
            f"{rng.randrange(-40, 40)}.{rng.choice(['5', '0' * 20 + '1', '0' * 20 + '2'])}",
            rng.choice(notes),
        ]
        for _ in range(70_000)
    ]
    rows[12_345][2] = "city,1,x\n" * 14_000
    path = tmp_path_factory.mktemp("large") / "table.csv"
    path.write_bytes(written([["city", "price", "note"], *rows]).encode())
    with path.open(newline="", encoding="utf-8") as file:
        assert list(csv.reader(file))[1:] == rows
    return path, rows


@pytest.mark.parametrize("threads", [1, 4])
@pytest.mark.parametrize("keys", ["city,price:desc", "price,city"])
def test_a_large_table(large, keys, threads):
    path, rows = large
    order = list(range(len(rows)))
    for key in reversed(keys.split(",")):
        if key == "city":
            order.sort(key=lambda i: (rows[i][0] == "", rows[i][0].encode()))
        else:
            order.sort(key=lambda i: Decimal(rows[i][1]), reverse="desc" in key)
    in_order = [["city", "price", "note"], *(rows[i] for i in order)]
    lines = [line.encode() + b"\n" for line in lines_of(in_order)]
    flags = ["--by", keys, "--threads", threads]
    assert sort(path, *flags) == b"".join(lines)
    assert sort(*flags, "--first", 700, stdin=path.read_bytes()) == b"".join(lines[:701])
    assert [int(line) for line in sort(path, *flags, "--argsort").split()] == order
    assert sort(*flags, "--check", stdin=b"".join(lines)) == b""
    line = sum(row.count(b"\n") for row in lines) + 1
    result = shoal("sort", *flags, "--check", stdin=b"".join([*lines, lines[-2000]]))
    assert_fails(result, 1, f"line {line}: not sorted")


def test_check_looks_at_later_keys():
    result = shoal("sort", "--check", "--by", "a,b", stdin=b"a,b\nx,1\ny,3\ny,2\na,0\n")
    assert_fails(result, 1, "line 4: not sorted: 'y,2' belongs before 'y,3'")


def test_long_cells_that_differ_late():
    cells = ["x" * (300_000 + i % 7) + "abc"[i % 3] for i in range(30)]
    wanted = sorted(range(30), key=cells.__getitem__)
    assert (
        sort("--by", "v", stdin=table(cells))
        == written([("id", "v"), *((i, cells[i]) for i in wanted)], delimiter=";").encode()
    )


def test_threads_read_a_file_from_where_it_stands(tmp_path):
    rows = [b"%d,%s\n" % (i * 37 % 1000, b"x" * 10_000) for i in range(1000)]
    path = tmp_path / "wide.csv"
    path.write_bytes(b"skipped\n" + b"".join(rows))
    with path.open("rb", buffering=0) as file:
        file.seek(8)
        output = subprocess.check_output([COMMAND, "sort", "--by=1", "--threads=3"], stdin=file)
    assert output == b"".join(sorted(rows, key=lambda row: int(row.split(b",")[0])))


def test_a_full_device_stops_every_writer(large):
    with open("/dev/full", "wb") as full:
        result = shoal("sort", large[0], "--by", "price", "--threads", 4, stdout=full)
    assert_fails(result, 3, "No space left on device")
