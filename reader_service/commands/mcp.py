from contextlib import suppress

from site_builder.cli.context import current_workspace


def mcp() -> None:
    """Answer an agent on this machine over standard input and output, with read-only MCP."""
    # The SDK is slow to import, and a mistyped name imports every command.
    from reader_service.agents.mcp_tools import mcp_server
    from reader_service.documents.local import local_answers
    from reader_service.embedding import embedding

    with suppress(KeyboardInterrupt):
        answers = local_answers(current_workspace())
        with embedding(answers.library):
            mcp_server(lambda _: answers).run("stdio")
