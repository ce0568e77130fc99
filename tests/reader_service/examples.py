"""Takes the examples from the manual."""

import re
from pathlib import Path

from tests.servers import Nginx

OPERATIONS = Path(__file__).parents[2] / "content/guide/Operations.md"


def example(language):
    return re.search(rf"```{language}\n(.*?)```", OPERATIONS.read_text("utf-8"), re.DOTALL)[1]


def the_manuals_nginx(*ports, defaults=""):
    """But for its addresses and TLS. The ports are the publisher's, then the replicas'."""
    text = re.sub(r"ssl_certificate.*", "", example("nginx"))
    text = re.sub(r"10\.0\.0\.1(\d):8000", lambda host: f"127.0.0.1:{ports[int(host[1])]}", text)
    return Nginx(lambda port: defaults + text.replace("443 ssl", f"127.0.0.1:{port}"))
