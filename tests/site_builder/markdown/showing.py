"""Templates as text, with each slot written out in braces."""

from site_builder.markdown.model import Embed, FootnoteMark, Id, Link, Options, Query, Tag, Url
from site_builder.markdown.parser import parse


def parsed(text, **options):
    return parse(text, Options(**options))


def show(template):
    return "".join(map(_part, template))


def _part(part):
    match part:
        case Link():
            return f"{{link {_address(part)}|{show(part.label)}}}"
        case Embed():
            return f"{{embed {_address(part)}}}"
        case Url():
            return f" {{{part.attribute} {_address(part)}}}"
        case Id():
            return part.name
        case Tag():
            return f"{{tag {part.name}}}"
        case Query():
            return f"{{{part.label}}}"
        case FootnoteMark():
            return f"{{note {part.footnote}}}"
    return part


def _address(slot):
    reference = slot.reference
    return reference.target + (f" #{reference.fragment}" if reference.fragment else "")


def html(text, **options):
    """Without line ends, which mean nothing between blocks."""
    return "".join(show(piece.content.html) for piece in parsed(text, **options).pieces).replace("\n", "")


def markdown(text):
    return "".join(show(piece.content.markdown) for piece in parsed(text).pieces)


def slots(text):
    return [part for piece in parsed(text).pieces for part in piece.content.html if hasattr(part, "reference")]


def problems(text, **options):
    return [(problem.code, problem.line) for problem in parsed(text, **options).diagnostics]
