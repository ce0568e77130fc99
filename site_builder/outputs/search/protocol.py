"""What Pagefind is told and answers with `--service`: JSON messages in Base64, each followed by a comma.

Given a folder, it would number the pages in the file system's order, and say nothing of a full disk. Its Python
client pauses a tenth of a second before it reads each answer.
"""

import re
from base64 import b64decode, b64encode
from collections.abc import Sequence

import msgspec
from msgspec import Struct

from site_builder.outputs.search.parts import Pages

Files = dict[str, bytes]

END = b","
_UNUSED_INTERFACE = re.compile(r"pagefind-(.*ui\..*|highlight\.js)")


class _File(Struct):
    path: str
    content: bytes


class _Payload(Struct):
    type: str
    message: str = ""
    files: list[_File] = []


class _Answer(Struct):
    payload: _Payload


def requests_for(pages: Pages, language: str) -> list[bytes]:
    """Each gets one answer."""
    payloads = [
        {"type": "NewIndex", "config": {"force_language": language}},
        *(
            {"type": "AddFile", "index_id": 0, "file_path": name, "file_contents": pages[name]}
            for name in sorted(pages)
        ),
        {"type": "GetFiles", "index_id": 0},
    ]
    messages = ({"message_id": number, "payload": payload} for number, payload in enumerate(payloads))
    return [b64encode(msgspec.json.encode(message)) + END for message in messages]


def index_in(answers: Sequence[bytes]) -> Files:
    """Raises ValueError with Pagefind's complaint, or with what is wrong with an answer."""
    payloads = [msgspec.json.decode(b64decode(answer, validate=True), type=_Answer).payload for answer in answers]
    if complaint := next((payload for payload in payloads if payload.type == "Error"), None):
        raise ValueError(complaint.message)
    files = {file.path.replace("\\", "/"): file.content for file in payloads[-1].files}
    return {name: files[name] for name in sorted(files) if not _UNUSED_INTERFACE.fullmatch(name)}
