import logging

from reader_service.doctor.checks import CHECKS
from site_builder.cli.context import current_workspace
from site_builder.cli.output import JsonFlag, report, show
from site_builder.diagnostics import Diagnostic, Refused, has_errors, in_order
from site_builder.failures import explain


def doctor(*, json: JsonFlag = False) -> int:
    """Check git, file modes, the disk, the store, the database, bundles and the working copy. It changes nothing."""
    logging.disable()  # What the parts would log, the findings say.
    workspace, diagnostics, checks = current_workspace().impatient, list[Diagnostic](), []
    for name, check in CHECKS.items():
        try:
            findings = list(check(workspace))
        except (Refused, OSError) as problem:
            findings = list(explain(problem))
        faults = [finding for finding in findings if isinstance(finding, Diagnostic)]
        state = "error" if has_errors(faults) else "warning" if faults else "ok"
        detail = "; ".join(finding for finding in findings if isinstance(finding, str))
        checks.append({"name": name, "state": state, "detail": detail})
        diagnostics += faults
        if not json:
            show(f"{state:<8}{name}{': ' if detail else ''}{detail}")
    report(in_order(diagnostics), json=json, checks=checks)
    return int(has_errors(diagnostics))
