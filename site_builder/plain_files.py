"""For files by the thousand, where a Path and a buffer for each would cost more than the disk does."""

from io import FileIO


def read_file(path: str) -> bytes:
    with FileIO(path) as file:
        return file.readall()


def write_file(path: str, content: bytes) -> None:
    with FileIO(path, "w") as file:
        done = file.write(content)
        while done < len(content):
            done += file.write(memoryview(content)[done:])
