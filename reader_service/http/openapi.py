"""The description of the API, at /openapi.json and nowhere else."""

from litestar.openapi import OpenAPIConfig


def openapi_config() -> OpenAPIConfig:
    return OpenAPIConfig(title="Pressmark", version="1")
