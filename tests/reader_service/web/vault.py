"""The notes that the reader's tests share."""

DOCS = "/workspace/docs"
PLAN = f"{DOCS}/team/Launch%20plan.md"
ODD_NAMES = ["odd/100% sure.md", "odd/C# or F#.md", "odd/why?.md", "odd/a%20b.md", "odd/会议 记录.md", "odd/a+b&c.md"]


def plan(day):
    filler = "A line that makes the page long.\n\n" * 60
    return (
        "---\ntype: plan\nstatus: active\nupdated: 2026-03-01\ntags: [work/launch]\nrelated: ['[[Home]]']\n---\n"
        f"We launch on {day}. See [[Figures]].\n\n## Steps\n\n{filler}## 风险\n\n供应商可能延期。\n\n{filler}"
    )


NOTES = {
    "Home.md": "# Welcome\n\nStart with the [[Launch plan]].\n",
    "team/Launch plan.md": plan("Tuesday"),
    "team/Figures.md": "$$\\begin{aligned} a &= \\frac{1}{2} \\end{aligned}$$\n\n```mermaid\ngraph LR\nA --> B\n```\n",
    "team/Styled.md": '---\ntitle: a <b> & c\n---\n<span style="color: red">Red</span>\n',
    "team/Old rule.md": "---\nstatus: superseded\nsuperseded_by: '[[New rule]]'\n---\nBring paper.\n",
    "team/New rule.md": "Bring a laptop.\n",
    "team/Gone.md": "Here for a while.\n",
    **{name: f"Odd note {number}.\n" for number, name in enumerate(ODD_NAMES)},
    **{f"log/Day {number}.md": "Worked on [[Home]].\n" for number in range(1, 131)},
}
REVISED = {"content/team/Launch plan.md": plan("Thursday"), "content/team/Gone.md": None}
