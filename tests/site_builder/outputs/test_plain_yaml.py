import random
import sys

import yaml

from site_builder.outputs.plain_yaml import as_yaml


def test_it_writes_what_pyyaml_writes():
    chance = random.Random(0)
    parts = [*"aaaé中𠀀²1_ /.,;:#()'\"!?&+=%@*-~[\n\xa0’，", "no", "Null", "On", "y", " - ", "k" * 130]

    def text():
        return chance.choice(["a", "a", ""]) + "".join(chance.choices(parts, k=chance.randrange(4)))

    for _ in range(3000):
        values = {
            text(): chance.choice([text(), [text()], [text(), text()], [], {"a": text()}])
            for _ in range(chance.randrange(3))
        }
        for sort in (True, False):
            assert as_yaml(values, sort=sort) == yaml.safe_dump(
                values, allow_unicode=True, sort_keys=sort, width=sys.maxsize
            )
