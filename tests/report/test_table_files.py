import csv
import io
import math
import shutil
import subprocess

import pytest

from regionkit._base.tables import Table
from regionkit.report.table_files import Ranked, as_csv, as_latex, as_markdown

ROWS = [("a", 0.9004, 0.4), ("b", 0.9, 0.3), ("c", 0.8, math.nan), ("d", 0.7, 0.2), ("e", 0.6, 0.1)]
TABLE = Table("One", ["Method", "S", "MAE"], ROWS, "Five methods.", digits=3)
RANKING = {"S": Ranked("high", r"$S_\alpha$"), "MAE": Ranked("low")}


def test_csv_keeps_every_digit_and_runs_no_formula():
    table = Table("", ["=x", "y"], [['=A1,"', 1 / 3], ["007", math.nan], [None, -3]])
    assert list(csv.reader(io.StringIO(as_csv(table)))) == [
        ["'=x", "y"],
        ["'=A1,\"", "0.3333333333333333"],
        ["007", ""],
        ["", "-3"],
    ]


def test_markdown_marks_the_best_three_as_they_print():
    assert as_markdown([TABLE], RANKING).splitlines()[:9] == [
        "### One",
        "",
        "| Method | S ↑ | MAE ↓ |",
        "| :--- | ---: | ---: |",
        "| a | **0.900** | 0.400 |",
        "| b | **0.900** | *0.300* |",
        "| c | <ins>0.800</ins> | - |",
        "| d | *0.700* | <ins>0.200</ins> |",
        "| e | 0.600 | **0.100** |",
    ]


def test_latex_joins_tables_side_by_side():
    other = Table("Two", ["Method", "S"], [("f", 0.5), ("a", 0.25)], digits=2)
    lines = as_latex([TABLE, other], RANKING).splitlines()
    assert r"\begin{tabular}{l|cc|c}" in lines
    assert r" & \multicolumn{2}{|c}{One} & \multicolumn{1}{|c}{Two} \\" in lines
    assert r"Method & $S_\alpha$ $\uparrow$ & MAE $\downarrow$ & $S_\alpha$ $\uparrow$ \\" in lines
    assert r"a & \textbf{0.900} & 0.400 & \underline{0.25} \\" in lines
    assert r"d & \textit{0.700} & \underline{0.200} & - \\" in lines
    assert r"f & - & - & \textbf{0.50} \\" in lines


def test_names_stay_text():
    table = Table("x\n\\bye", ["Name", "n"], [(r"[1] \input{a}_50% & <b>|*", 1)], "note")
    latex = as_latex([table])
    assert r"{[}1] \textbackslash{}input\{a\}\_50\% \& \textless{}b\textgreater{}" in latex
    assert "\n\\bye" not in latex
    assert r"| \[1\] \\input{a}\_50% \& \<b\>\|\* | 1 |" in as_markdown([table])


def test_latex_forms_no_ligatures_from_a_name():
    latex = as_latex([Table("", ["Name", "n"], [("a-b--c !` '' ,,", 1)])])
    assert r"a-b-{}-c !\textasciigrave{} '{}' ,{}, & 1" in latex


def test_latex_compiles_with_no_package(tmp_path):
    pdflatex = shutil.which("pdflatex") or pytest.skip("LaTeX is not installed")
    names = [r"a_b & 50% \x {", "[1]", "*", "#1 $ ~^^5c }", '"<|>`', "U²-Nét", "Fβ ΔΛλ", "a\nb"]
    table = Table(names[0], ["Method", "S"], [(name, 0.5) for name in names], names[0])
    latex = as_latex([table, TABLE], RANKING)
    page = rf"\documentclass{{article}}\begin{{document}}{latex}\end{{document}}"
    (tmp_path / "a.tex").write_text(page, "utf-8")
    line = [pdflatex, "-interaction=nonstopmode", "-no-shell-escape", "a.tex"]
    done = subprocess.run(line, cwd=tmp_path, capture_output=True, timeout=60)
    assert done.returncode == 0, done.stdout
