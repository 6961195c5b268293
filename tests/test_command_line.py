import os
import runpy
import subprocess
import sys

import pytest

DUELS = "20 7 1 8 5\n3 4 1 2 2\n100 102 0 103 0\n"
OUTCOMES = "PRINCE\nDRAW\nDRAGON\n"


@pytest.fixture
def run_puzzle(tmp_path, monkeypatch, capsys):
    """Provide a function that runs the module on a file, and returns stdout or the error."""

    def run_module(puzzle, content):
        path = tmp_path / "input"
        if content is not None:
            path.write_bytes(content if isinstance(content, bytes) else content.encode())
        monkeypatch.setattr(sys, "argv", ["numgames", puzzle, str(path)])
        monkeypatch.delitem(sys.modules, "numgames.__main__", raising=False)
        try:
            runpy.run_module("numgames", run_name="__main__")
        except SystemExit as error:
            message = error.code
        else:
            return capsys.readouterr().out
        assert not capsys.readouterr().out
        assert "\n" not in message
        return message

    max_digits = sys.get_int_max_str_digits()
    yield run_module
    sys.set_int_max_str_digits(max_digits)


def test_each_format(run_puzzle):
    assert run_puzzle("dragon", DUELS) == run_puzzle("dragon", "3\n" + DUELS) == OUTCOMES
    assert run_puzzle("doubling", "3\n1\n5\n7") == "#1 Bob\n#2 Alice\n#3 Bob\n"
    assert run_puzzle("consecutive", "3\n9\n4\n-3\n") == "Gazua\nGoHanGang\nGoHanGang\n"
    assert run_puzzle("consecutive", "0\n") == ""
    assert run_puzzle("consecutive", "1\n+1" + "0" * 19_999) == "Gazua\n"
    assert run_puzzle("consecutive", "1\n" + "3".rjust(200_000)) == "Gazua\n"


@pytest.mark.parametrize("separator", [" ", "   ", "\t", ",", ", ", ";", " ; ", '","', "\xa0"])
@pytest.mark.parametrize("newline", ["\n", "\r\n", "\r", "\n \n\n", ",,\n;;;\n"])
def test_separators_quotes_and_line_endings(run_puzzle, separator, newline):
    quote = '"' * ('"' in separator)
    lines = [quote + line.replace(" ", separator) + quote for line in ["3", *DUELS.splitlines()]]
    assert run_puzzle("dragon", "\ufeff" + newline.join(["", *lines, ""])) == OUTCOMES


@pytest.mark.parametrize(
    ("puzzle", "content", "message"),
    [
        (
            "dragon",
            "\nheads cut regrow\n" + DUELS,
            "line 2: 'heads' is not an integer; if this line is a title",
        ),
        ("dragon", "4\n" + DUELS, "line 1: the count is 4, but the number of cases is 3"),
        ("dragon", "\n2\n" + DUELS, "line 2: the count is 2"),
        (
            "dragon",
            DUELS + "1 2 3 4\n",
            "line 4: expected 'heads cut1 regrow1 cut2 regrow2', but found 4",
        ),
        ("dragon", DUELS + "3\n", "line 4: expected"),
        ("dragon", "1 2 3 4 5 6\n", "line 1: expected"),
        ("dragon", "1,,2,3,4,5\n", "line 1: a field is empty"),
        ("dragon", "1 2 3 -4 5\n", "line 1: second's cut must be at least 0, not -4"),
        ("dragon", "1,000 7 1 8\n", "line 1: '1,000' may be one number or two"),
        ("dragon", "1,000,7,1,8\n", "'1,000' may be"),
        ("dragon", "1,500;7;1;8\n", "'1,500' may be"),
        ("dragon", "1,500, 7, 1, 8\n", "'1,500' may be"),
        *[("dragon", f"1{space}500;7;1;8\n", "may be one number") for space in " \xa0\u2009\u202f"],
        ("dragon", "20 1\xa0500 1 8\n", "may be one number"),
        ("dragon", "1 500\t7\t1\t8\n", "'1 500' may be"),
        ("doubling", "1\n1\u202f500\n", "found 2 numbers; write numbers without"),
        ("doubling", "1\n1.000\n", "'1.000' has a decimal point or a thousands separator"),
        ("doubling", "1\n6.08E+02\n", "line 2: '6.08E+02' may have been rounded by a spreadsheet"),
        ("doubling", f"1\n{2**53}.0\n", "may have been rounded as a float"),
        ("dragon", "1 000 7 1 8\n", "'1 000' may be"),
        (
            "doubling",
            "1\n1,500\n",
            "line 2: expected 'limit', but found 2 numbers; write numbers without",
        ),
        ("doubling", "1 2\n", "line 1: expected 'count'"),
        ("doubling", "1\n0\n", "line 2: limit must be at least 1"),
        ("doubling", "1\n2.5\n", "line 2: '2.5' is not an integer"),
        ("doubling", "1\n1_0\n", "'1_0' is not"),
        ("doubling", "1\n\xb2\n", "is not an integer"),
        ("doubling", "1\n\x1b[2J\n", r"'\x1b[2J' is not"),
        ("doubling", "1\n" + "1" * 20_001, "line 2: a number has over 20,000 digits"),
        ("doubling", "1\n" + " " * 300_000, "line 2: longer than 200,000 characters"),
        ("doubling", "\n", "the input is empty"),
        ("doubling", "1\n5\n".encode("utf-16"), "is not UTF-8"),
        ("doubling", None, "cannot read"),
    ],
    ids=lambda value: repr(value)[:25],
)
def test_errors_have_the_line_number_and_cause(run_puzzle, puzzle, content, message):
    actual = run_puzzle(puzzle, content)
    assert message in actual
    assert "title" not in actual or "title" in message or "line 1: " in actual


def test_broken_pipe_is_not_an_error(run_puzzle, monkeypatch):
    reader, writer = os.pipe()
    os.close(reader)
    with open(writer, "w") as pipe, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", pipe)
        assert run_puzzle("dragon", DUELS) == ""


def test_write_error_prints_one_message(run_puzzle, monkeypatch, tmp_path):
    (tmp_path / "output").touch()
    read_only = os.open(tmp_path / "output", os.O_RDONLY)
    with open(read_only, "w") as output, monkeypatch.context() as patch:
        patch.setattr(sys, "stdout", output)
        assert run_puzzle("dragon", DUELS).startswith("numgames: cannot write the results: ")


def test_integers_formatted_as_floats(run_puzzle):
    assert run_puzzle("dragon", '20.0,7.00,"1.0",8,5.0\n') == "PRINCE\n"
    assert (
        run_puzzle("consecutive", f"3.0\n608.0\n512.0\n{2**53 - 1}.0")
        == "Gazua\nGoHanGang\nGazua\n"
    )


def test_import_has_no_side_effects(capsys):
    assert callable(runpy.run_module("numgames.__main__")["main"])
    assert capsys.readouterr() == ("", "")


def run_subprocess(*arguments, text=""):
    command = [sys.executable, "-m", "numgames", *arguments]
    return subprocess.run(command, input=text, text=True, capture_output=True, check=False)


def test_standard_input_and_exit_status():
    success, failure = (
        run_subprocess("dragon", text=DUELS),
        run_subprocess("dragon", text=DUELS + "x"),
    )
    assert (success.returncode, success.stdout, success.stderr) == (0, OUTCOMES, "")
    assert (failure.returncode, failure.stdout) == (1, "")
    assert failure.stderr == "numgames: standard input, line 4: 'x' is not an integer\n"


def test_help_shows_each_format():
    assert "required: puzzle" in run_subprocess().stderr
    text = " ".join(run_subprocess("--help").stdout.split())
    assert all(part in text for part in ("heads cut1 regrow1", "#1 Bob", "GoHanGang"))
