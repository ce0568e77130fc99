import pytest

NOTES = {"a.md": "a"}


@pytest.mark.parametrize(("body", "cause"), [("", "no body"), ("[" * 30_000, "nested")], ids=["empty", "deep"])
def test_a_body_that_cannot_be_decoded_is_invalid_and_the_answer_says_why(shared_service, body, cause):
    answer = shared_service.client().post("/api/identity/login", content=body)
    assert (answer.status_code, answer.json()["code"]) == (422, "invalid")
    assert cause in answer.json()["message"]
