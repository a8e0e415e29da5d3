"""A real mail server on 127.0.0.1. It prints each mail as a line of JSON on stderr.

usage: smtp_server.py plain|starttls|smtps PORT CERTIFICATE KEY

It knows one login, and refuses recipients at nowhere.test, and for now those at busy.test.
"""

import asyncio
import email
import email.policy
import json
import logging
import ssl
import sys
import warnings

from aiosmtpd.smtp import SMTP, AuthResult, Envelope, LoginPassword, Session

LOGIN = LoginPassword(b"bot@a.test", b"p@ss word")


class Handler:
    async def handle_RCPT(self, server: SMTP, session: Session, envelope: Envelope, address: str,
                          options: list[str]) -> str:
        if address.endswith("@nowhere.test"):
            return "550 no such mailbox"
        if address.endswith("@busy.test"):
            return "450 try later"
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server: SMTP, session: Session, envelope: Envelope) -> str:
        raw = envelope.original_content
        mail = email.message_from_bytes(raw, policy=email.policy.strict)
        seen = {
            "helo": session.host_name,
            "sender": envelope.mail_from,
            "recipients": envelope.rcpt_tos,
            "tls": server.transport.get_extra_info("ssl_object") is not None,
            "logged_in": bool(session.authenticated),
            "headers": {name: str(value) for name, value in mail.items()},
            "parts": {part.get_content_type(): part.get_content().replace("\r\n", "\n")
                      for part in mail.iter_parts()},
            "ascii": raw.isascii(),
            "type": mail.get_content_type(),
            # libcurl does not fold the one header that it writes, whose length is fixed.
            "longest_line": max(len(line) for line in raw.splitlines()
                                if not line.startswith(b"Content-Type: multipart/")),
        }
        print(json.dumps(seen), file=sys.stderr, flush=True)
        return "250 OK"


def authenticate(server: SMTP, session: Session, envelope: Envelope, mechanism: str,
                 login: LoginPassword) -> AuthResult:
    return AuthResult(success=login == LOGIN, handled=False)


async def serve(mode: str, port: str, certificate: str, key: str) -> None:
    tls = ssl.SSLContext(ssl.PROTOCOL_TLS_SERVER)
    tls.load_cert_chain(certificate, key)

    def connection() -> SMTP:
        return SMTP(Handler(), hostname="mail.test", authenticator=authenticate,
                    tls_context=tls if mode == "starttls" else None,
                    auth_require_tls=mode == "starttls")

    server = await asyncio.get_running_loop().create_server(
        connection, "127.0.0.1", int(port), ssl=tls if mode == "smtps" else None)
    await server.serve_forever()


if __name__ == "__main__":
    logging.disable()
    warnings.simplefilter("ignore")
    asyncio.run(serve(*sys.argv[1:]))
