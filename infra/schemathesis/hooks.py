"""What the OpenAPI document cannot tell Schemathesis."""

import schemathesis

schemathesis.serializer.alias("application/edifact", "application/octet-stream")
schemathesis.serializer.alias("message/rfc822", "application/octet-stream")


@schemathesis.hook
def before_call(context, case, kwargs):
    """Give an event in binary mode its attributes."""
    if case.path == "/v1/events" and case.media_type == "application/json":
        case.headers.update({"ce-specversion": "1.0", "ce-id": "1", "ce-source": "test", "ce-type": "mako.interchange"})
