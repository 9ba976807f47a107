"""A real SMTP server on loopback."""
import asyncio
import email
import email.policy
import socket

from aiosmtpd.controller import Controller


class Mailbox:
    def __init__(self, **options):
        self.mails = []
        self.inboxes = {}  # an address to the first words of its mails' subjects
        self.verdict = "250 OK"
        self.refusals = {}  # an address to the reply that it gets
        self.delays = {}  # RCPT, DATA or QUIT to the seconds before its reply
        self.commands = []
        self._options = options
        self._controller = None
        with socket.create_server(("127.0.0.1", 0)) as probe:
            self.port = probe.getsockname()[1]
        self.start()
        self.notifier = {"name": "mail", "type": "mail", "url": f"smtp://127.0.0.1:{self.port}",
                         "from": "faultline@example.org", "to": ["solvers@example.org"]}

    async def _dawdle(self, command):
        self.commands.append(command)
        await asyncio.sleep(self.delays.get(command, 0))

    async def handle_RCPT(self, server, session, envelope, address, options):
        await self._dawdle("RCPT")
        if refusal := self.refusals.get(address):
            return refusal
        envelope.rcpt_tos.append(address)
        return "250 OK"

    async def handle_DATA(self, server, session, envelope):
        verdict = self.verdict
        if verdict.startswith("250"):
            mail = email.message_from_bytes(envelope.content, policy=email.policy.SMTP)
            self.mails.append(mail)
            for address in envelope.rcpt_tos:
                self.inboxes.setdefault(address, []).append(mail["Subject"].split()[0])
        await self._dawdle("DATA")
        return verdict

    async def handle_QUIT(self, server, session, envelope):
        await self._dawdle("QUIT")
        return "221 Bye"

    def start(self):
        self._controller = Controller(self, "127.0.0.1", self.port, **self._options)
        self._controller.start()

    def stop(self):
        if self._controller:
            self._controller.stop()
        self._controller = None
