import pytest

from reader_service.errors import ServiceError
from reader_service.identity.throttle import Throttle


def test_the_window_slides_and_what_is_taken_back_does_not_count(monkeypatch):
    clock = [0]
    monkeypatch.setattr("reader_service.identity.throttle.monotonic", lambda: clock[0])
    throttle = Throttle(2, 60)
    throttle.count("a")
    clock[0] = 45
    throttle.count("a")
    throttle.take_back("a")
    throttle.count("a")
    throttle.count("b")
    with pytest.raises(ServiceError) as refusal:
        throttle.count("a")
    assert refusal.value.details == {"retry_after": 15}
    clock[0] = 60
    throttle.count("a")
    with pytest.raises(ServiceError) as refusal:
        throttle.count("a")
    assert refusal.value.details == {"retry_after": 45}
