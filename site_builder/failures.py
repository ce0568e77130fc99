"""Says in diagnostics why work stopped, so that nobody has to read a traceback."""

import errno
import traceback
from pathlib import Path

from site_builder.diagnostics import Diagnostic, Refused, error
from site_builder.snapshot.blobs import BucketError

_REMEDIES = {
    errno.ENOSPC: "Free some space",
    errno.EDQUOT: "Free some space",
    errno.EACCES: "Check the owner and the permissions",
    errno.EPERM: "Check the owner and the permissions",
    errno.EROFS: "Use a folder that can be written",
    errno.EBUSY: "If it is a mount point, use a folder inside it",
}


def explain(problem: BaseException) -> tuple[Diagnostic, ...]:
    if isinstance(problem, Refused):
        return problem.diagnostics
    if isinstance(problem, KeyboardInterrupt):
        return (error("interrupted", "Stopped before it finished. Run it again to start over."),)
    if isinstance(problem, BucketError):
        return (error("io_error", str(problem)),)
    if isinstance(problem, OSError):
        place = f"{problem.filename}: " if problem.filename else ""
        remedy = _REMEDIES.get(problem.errno or 0, "Put that right")
        return (error("io_error", f"{place}{problem.strerror or problem}. {remedy}, then try again."),)
    frames = traceback.extract_tb(problem.__traceback__)
    place = f" at {Path(frames[-1].filename).name}:{frames[-1].lineno}" if frames else ""
    return (error("internal_error", f"{problem!r}{place}. This is a fault in Pressmark: please report it."),)
