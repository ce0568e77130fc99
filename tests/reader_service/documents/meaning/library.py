import time

MODEL = "Xenova/all-MiniLM-L6-v2"
NOTES = {
    "Travel.md": "## Hotels\n\nBook a room early.\n\n## Expenses\n\nKeep receipts & the firm reimburses costs.",
    "Garden.md": "---\ntags: [home]\n---\nWater tomatoes and roses daily in summer.",
    "Leave.md": "Employees get thirty days of paid holiday each year.",
    "备份.md": "每天晚上把数据复制到另一台服务器。",
}
REFUND, PLANTS, VACATION = "money back after business trips", "caring for plants", "vacation allowance"
"""They share no word with the notes."""


def config(model=MODEL):
    return f"[search]\nmodel = '{model}'\n"


def eventually(condition):
    deadline = time.monotonic() + 60
    while not condition():
        assert time.monotonic() < deadline
        time.sleep(0.02)
