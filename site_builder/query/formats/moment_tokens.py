"""What the tokens of Moment.js, and so of Bases, stand for."""

import re
from collections.abc import Iterator
from datetime import datetime

from site_builder.query.formats import locales
from site_builder.query.formats.luxon_tokens import TOKENS as LUXON
from site_builder.query.formats.luxon_tokens import Token, padded, weekday_name

_AS_IN_LUXON = (
    "M=M MM=MM MMM=LLL MMMM=LLLL Q=q D=d DD=dd DDD=o DDDD=ooo ddd=ccc dddd=cccc E=E W=W WW=WW w=n ww=nn "
    "Y=yyyy YY=yy YYYY=yyyy y=y yy=y yyy=y yyyy=yyyy gg=ii gggg=iiii GG=kk GGGG=kkkk N=G NN=G NNN=G NNNN=GG NNNNN=G "
    "A=a H=H HH=HH h=h hh=hh m=m mm=mm s=s ss=ss S=uuu SS=uu SSS=u Z=ZZ ZZ=ZZZ z=ZZZZ zz=ZZZZZ X=X x=x "
    "LT=t LTS=tt l=D ll=DD LL=DDD"
)

# CLDR says which numbers take which ending, but Babel does not have the endings.
_ENGLISH_ENDINGS = {"one": "st", "two": "nd", "few": "rd", "other": "th"}
_ENDINGS = {
    **dict.fromkeys(("cs", "da", "de", "et", "fi", "hr", "hu", "is", "lv", "nb", "nn", "pl", "sk", "sl", "sr"), "."),
    **dict.fromkeys(("es", "gl", "it", "pt"), "º"),
}
_COUNTERS = {
    "zh": {"D": "日", "DDD": "日", "d": "日", "M": "月", "w": "周", "W": "周"},
    "ja": {"D": "日", "DDD": "日", "d": "日"},
    "ko": {"D": "일", "DDD": "일", "d": "일", "M": "월", "w": "주", "W": "주"},
}


def _ordinal(token: str) -> Token:
    def write(moment: datetime, language: str) -> str:
        number, place = TOKENS[token](moment, language), locales.locale(language)
        if place.language == "en":
            return number + _ENGLISH_ENDINGS[place.ordinal_form(int(number))]
        if place.language == "fr":
            return number + ("er" if number == "1" else "" if token == "D" else "e")
        return number + _COUNTERS.get(place.language, {}).get(token, _ENDINGS.get(place.language, ""))

    return write


def _numeric_date(moment: datetime, language: str) -> str:
    return locales.formatted(moment, re.sub(r"(M|d)\1*", r"\1\1", locales.date_pattern(language, "short")), language)


def _date_and_time(length: locales.Length, *, has_weekday: bool = False) -> Token:
    def write(moment: datetime, language: str) -> str:
        date = locales.date_pattern(language, "full" if has_weekday else length)
        if length == "medium":
            date = date.replace("EEEE", "EEE").replace("MMMM", "MMM")
        return locales.formatted(moment, f"{date} {locales.time_pattern(language, 'short')}", language)

    return write


def _fraction(digits: int) -> Token:
    return lambda moment, language: LUXON["u"](moment, language).ljust(digits, "0")


TOKENS: dict[str, Token] = {
    **{ours: LUXON[theirs] for ours, _, theirs in (pair.partition("=") for pair in _AS_IN_LUXON.split())},
    **{f"{token}o": _ordinal(token) for token in ("M", "Q", "D", "DDD", "d", "w", "W")},
    **{"S" * digits: _fraction(digits) for digits in range(4, 10)},
    "d": padded(lambda moment: moment.isoweekday() % 7, 1),
    "dd": weekday_name("short"),
    "e": lambda moment, language: str(locales.local_weekday(moment, language)),
    "k": padded(lambda moment: moment.hour or 24, 1),
    "kk": padded(lambda moment: moment.hour or 24, 2),
    "a": lambda moment, language: LUXON["a"](moment, language).lower(),
    "YYYYY": padded(lambda moment: moment.year, 5),
    "YYYYYY": lambda moment, _: f"+{moment.year:06}",
    "L": _numeric_date,
    "lll": _date_and_time("medium"),
    "LLL": _date_and_time("long"),
    "llll": _date_and_time("medium", has_weekday=True),
    "LLLL": _date_and_time("long", has_weekday=True),
}

_PART = re.compile(rf"\[([^\[]*)\]|(\\)?({'|'.join(sorted(TOKENS, key=len, reverse=True))}|.)", re.DOTALL)


def runs(pattern: str) -> Iterator[tuple[str, bool]]:
    """Each token, other character and escaped text, with whether it is escaped."""
    for found in _PART.finditer(pattern):
        yield (found[3], bool(found[2])) if found[3] else (found[1], True)
