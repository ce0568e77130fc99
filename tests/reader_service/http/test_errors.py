import pytest


@pytest.mark.parametrize(("body", "cause"), [("", "no body"), ("[" * 30_000, "nested")], ids=["empty", "deep"])
def test_a_body_that_cannot_be_decoded_is_invalid_and_the_answer_says_why(serve, body, cause):
    answer = serve({"a.md": "a"}).client().post("/api/identity/login", content=body)
    assert (answer.status_code, answer.json()["code"]) == (422, "invalid")
    assert cause in answer.json()["message"]
