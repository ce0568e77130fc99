"""What a question is wrapped in. These words count only in a query that has no others."""

import re

_ENGLISH = """
    a about am an and any are as at be been but by can could d did do does doesn don for from had has have how i if
    in into is isn it its ll m me my of on or our please re s should so some t than that the their them then there
    these they this those to ve want was we were what when where which who why will with would you your
"""
ENGLISH = frozenset(_ENGLISH.split())

QUESTION_WORDS = re.compile(
    "为什么|為什麼|怎么样|怎么办|怎么|怎麼|怎样|怎樣|如何|什么|什麼|哪里|哪裡|哪儿|哪些|哪个|是否|能不能|可不可以|能否|可以"
    "|请问|請問|我想|我要|我们|有没有|一下|一个"
    "|どうやって|どうすれば|どのように|について|ですか|ますか|ください|したい|するには|어떻게|무엇"
)

PARTICLES = frozenset("的了吗嗎呢吧啊我你是在把被和与或从到里这那のをはがにでともへか은는이가을를에의")
"""These are also parts of words, such as 目的 and 了解, so they are never cut out: a pair with one just counts less."""
