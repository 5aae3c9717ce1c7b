"""What a browser may do with a reply. No inline script or style runs, whoever wrote it."""

from werkzeug import Response

from ..context import address

POLICY = (
    "default-src 'none'; script-src 'self'; style-src 'self'; img-src data:; connect-src 'self'; "
    "form-action 'self'; base-uri 'none'; frame-ancestors 'none'"
)


def protect(reply: Response) -> Response:
    reply.headers["Content-Security-Policy"] = POLICY
    reply.headers["X-Content-Type-Options"] = "nosniff"
    reply.headers["Referrer-Policy"] = "no-referrer"
    if not reply.cache_control.immutable:
        reply.headers["Cache-Control"] = "no-store"
    if address.is_secure:
        reply.headers["Strict-Transport-Security"] = "max-age=31536000"
    return reply
