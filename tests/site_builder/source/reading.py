"""Short ways to look at a vault."""


def paths(selection):
    return [note.path for note in selection.notes]


def said(vault):
    return [(diagnostic.code, diagnostic.path, diagnostic.line) for diagnostic in vault.diagnostics]


def codes(vault):
    return [diagnostic.code for diagnostic in vault.diagnostics]


def versions(vault, attachments=()):
    return tuple(vault.version(selection, frozenset(attachments)) for selection in (vault.public, vault.internal))
