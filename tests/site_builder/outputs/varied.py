"""Seeded notes and queries, with the kinds of word that search treats differently."""

from site_builder.snapshot.model import Section
from tests.site_builder.outputs.snapshots import note

_SAMPLES = """
    the of how policy policies deploy deployed deploying deployment configuration configure relational hopeful agreed
    café Straße привіт ＧＲＥＥＮ publish.css file.hasTag max_wait_ms C++ C# .NET --force parseXMLTree well-known e.g
    2FA 数据库 部署服务 大学生 的猫 怎么备份 サーバー 고속도로 มะม่วง
"""
_WORDS = _SAMPLES.split()


def words(chance, count):
    made = ("".join(chance.choices("aeiostrnly", k=chance.randint(3, 10))) for _ in range(count))
    return " ".join(chance.choice(_WORDS) if chance.random() < 0.5 else word for word in made)


def varied_note(chance, path):
    headings = [words(chance, 2) for _ in range(chance.choice([0, 2, 11]))]
    html = f"<p>{words(chance, chance.randint(0, 60))}</p>"
    html += f'<div class="embed"><p>{words(chance, 9)}</p></div>' * (chance.random() < 0.2)
    html += "".join(f'<h2 id="s{n}">{title}</h2><p>{words(chance, 12)}</p>' for n, title in enumerate(headings))
    return note(
        path,
        html,
        title=words(chance, chance.randint(1, 3)),
        aliases=(words(chance, 1),) * (chance.random() < 0.3),
        tags=tuple(chance.sample(["Ops", "ops/db", "文档"], chance.randint(0, 2))),
        sections=tuple(Section(f"s{n}", title, 2, None, (0, 0)) for n, title in enumerate(headings)),
    )


def varied_query(chance, text):
    """Some words of the text, perhaps unfinished, mistyped or with an operator."""
    typed = text.split()
    start = chance.randrange(len(typed))
    query = " ".join(typed[start : start + chance.choice([1, 1, 2, 3, 9])])
    at = chance.randrange(len(query))
    before, after = query[:at], query[at:]
    return chance.choice(
        [
            *[query] * 3,
            before + after[0],
            before + after[1:],
            before + after[1:2] + after[0] + after[2:],
            f"{before}xx{after[1:]}",
            f'"{query}"',
            chance.choice([f'"{query}', f"{query} path:", f'-"{before}" {after}']),
            f"{query} -{chance.choice(_WORDS)}",
            f"{chance.choice(['tag:ops', '-tag:文档', 'path:a/', 'TAG:#ops/db'])} {before}",
        ]
    )
