import pytest

from site_builder.query.dataview.functions import _DEFINITIONS
from site_builder.query_syntax import inline_query

QUERIES = [
    r"",
    r"= this.价格 * 3",
    r'=this["a b"]',
    r"= this",
    r'= contains(this, "x")',
    r"= ROUND(this.a",
    r"=[[Q1 (A1)]].due",
    r"=[[]].file",
    r"= file.name",
    r"=date(today)",
    r"=date(2024-01-05) + dur(1 day)",
    r'= dateformt(date(now), "yyyy")',
    r"= default(rating, 0)",
    r"= 2 + 3",
    r"= -2 * (3 - 1.5)",
    r"= 1 < 2 and !false",
    r'= "a" + "b"',
    r'= "=SUM(A1:A9)"',
    r'= "say \"hi\""',
    r"= [1, 2, 3]",
    r'=["a", "b"][0]',
    r"= [[1, 2], [3]]",
    r'= {a: 1, "b c": [2]}.a',
    r"= round(2.567, 2)",
    r'= upper("a")',
    r"=length(list())+1",
    r"=map([1, 2], (x) => x * 2)",
    r'= reduce(list(1, 2), "+")',
    r"",
][1:-1]
CODE = [
    r"",
    r"=",
    r"==",
    r"== 2 + 3",
    r"=> this.a",
    r"= 0",
    r"= -1.5",
    r"= null",
    r'= ""',
    r"= []",
    r"= {}",
    r"= 50%",
    r"= 2024-01-05",
    r"= 2 ** 8",
    r"= 1, 2",
    r"= (1 + 2",
    r"= a + b",
    r"= like this",
    r"= list(xs)",
    r"= (x) => x + 1",
    r"=round(x,2)",
    r"= round(x, 2)",
    r"=2+3",
    r'="a"&"b"',
    r'= "a" & "b"',
    r"=round(2.5,0)",
    r'=upper("a")',
    r"=date(2024,1,5)",
    r"= date(2024, 1, 5)",
    r"=date(year(A1),1,1)",
    r"= SUM(1, 2)",
    r"= sum(A1:A9)",
    r"=sum(A:A)",
    r"=max($B$2;3)",
    r'=filter(Sales, Region="this.one")',
    r'=HYPERLINK("file.pdf")',
    r'=IF(A1="[[x]]",1,0)',
    r"=[@[Unit Price]]*2",
    r"=[[#This Row],[Price]]",
    r"=SUM([[#Totals]])",
    r"=file.xlsx!A1",
    r"='my file.xlsx'!A1",
    r"={1,2,3}",
    r"",
][1:-1]


@pytest.mark.parametrize("code", QUERIES)
def test_an_expression_is_a_query(code):
    assert inline_query(code) == "Dataview query"


@pytest.mark.parametrize("code", CODE)
def test_a_formula_or_a_piece_of_a_program_stays_code(code):
    assert inline_query(code) is None


def test_a_very_long_sum_stays_code():
    assert inline_query("= 1" + " + 1" * 5000) is None


def test_every_function_is_known():
    assert [name for name in _DEFINITIONS if not inline_query(f'= {name}("a")')] == []
