"""Commits and publishes the access file."""

from reader_service.publishing.worker import Job

AREAS = "areas"


def publish_areas(job: Job) -> None:
    raise NotImplementedError
