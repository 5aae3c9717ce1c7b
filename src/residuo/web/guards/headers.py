"""What a browser may do with a reply. No inline script or style runs, whoever wrote it."""

from werkzeug import Response

from ..context import address
from .access import is_from_lms

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "base-uri 'none'; form-action {forms}; frame-ancestors {frames}"
)
OURS = POLICY.format(forms="'self'", frames="'none'")
IN_LMS = POLICY.format(forms="*", frames="*")  # an LMS's pages need not be on its issuer's host


def protect(reply: Response) -> Response:
    reply.headers["Content-Security-Policy"] = IN_LMS if is_from_lms() else OURS
    reply.headers["X-Content-Type-Options"] = "nosniff"
    reply.headers["Referrer-Policy"] = "no-referrer"
    if not reply.cache_control.immutable:
        reply.headers["Cache-Control"] = "no-store"
    if address.is_secure:
        reply.headers["Strict-Transport-Security"] = "max-age=31536000"
    return reply
