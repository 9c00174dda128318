"""E-mail. A message is a document: its subject, a blank line, and its body."""

import codecs
import email
import email.policy
import mailbox
import re
from collections.abc import Iterator
from contextlib import closing
from email.message import Message
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, Losses
from fstpattern.storage.decoding import codec_for, decoded_bytes
from fstpattern.storage.libraries import encrypted, refusing_failure
from fstpattern.storage.sheets import WINDOWS_CODEC
from fstpattern.text.markup import html_text

MAILBOX_START = re.compile(rb"From \S+ .*\d\d:\d\d.*\r?\n[\w-]+:")
MESSAGE_START = re.compile(rb"(?i)(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*?(?:message-id|mime-version):")

_ESCAPED_FROM = re.compile(r"(?m)^>(>*From )")
_FLOWED_BREAK = re.compile(r"(?<!^--) \r?\n(?!>)", re.MULTILINE)
_ENCRYPTED = ("multipart/encrypted", "application/pkcs7-mime", "application/x-pkcs7-mime")


class Mail(NamedTuple):
    """Where a message is read from, and the count of what is left out."""

    name: str
    path: str
    encoding: str
    """For text that declares no character set."""
    losses: Losses

    def message(self, data: bytes) -> Message:
        with refusing_failure(self.name, "message"):
            message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default)
        if not message.keys():
            raise InputError(f"{self.name}: no e-mail, since it has no headers. If it is plain text, end it in .txt.")
        if message.get_content_type() in _ENCRYPTED:
            raise encrypted(self.name)
        return message

    def messages(self, file: Path) -> Iterator[Message]:
        with file.open("rb") as start:
            if not b"From ".startswith(start.read(5)):
                raise InputError(f'{self.name}: no mailbox, since it does not start with "From ". Export it again.')
        with closing(mailbox.mbox(file, create=False)) as box, refusing_failure(self.name, "mailbox"):
            for key in box.iterkeys():
                yield email.message_from_bytes(box.get_bytes(key), policy=email.policy.default)

    def text_of(self, message: Message, place: str) -> str:
        with refusing_failure(place, "message"):
            parts = [str(message.get("subject", "")), *self._bodies(message, place)]
        return "\n\n".join(filter(None, (part.replace("\r\n", "\n").strip() for part in parts)))

    def _bodies(self, part: Message, place: str) -> Iterator[str]:
        kind = part.get_content_type()
        inner = [each for each in part.get_payload() if isinstance(each, Message)] if part.is_multipart() else []
        if kind in _ENCRYPTED:
            self.losses.add("Left out the body of {}", "encrypted message", place)
        elif kind == "message/rfc822":
            yield from (self.text_of(forwarded, place) for forwarded in inner)
        elif kind == "multipart/alternative":  # The plainest form comes first.
            yield next(filter(str.strip, ("\n\n".join(self._bodies(each, place)) for each in inner)), "")
        elif kind.startswith("multipart/") and inner:
            yield from (text for each in inner for text in self._bodies(each, place))
        elif kind.startswith("multipart/"):
            raise InputError(f"{place}: damaged, since the message lacks the parts that it announces. Save it again.")
        elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
            text = self._decoded(part, place)
            yield html_text(text, place) if kind == "text/html" else _unwrapped(_ESCAPED_FROM.sub(r"\1", text), part)
        elif part.get_filename() and not kind.startswith("image/"):
            self.losses.add("Left out {}: save those that you need as files", "attachment", place)

    def _decoded(self, part: Message, place: str) -> str:
        """As in a mail program, Latin-1 means Windows's larger set, and a bad byte is no reason to lose a message."""
        data, declared = part.get_payload(decode=True), part.get_content_charset("us-ascii")
        assert isinstance(data, bytes)
        try:
            codec = {"ascii": None, "iso8859-1": WINDOWS_CODEC}.get(name := codecs.lookup(declared).name, name)
        except LookupError:
            codec = None
        if codec:
            return data.decode(codec, "replace")
        return decoded_bytes(data, self.name, codec_for(self.path, self.encoding, data)).read()


def _unwrapped(text: str, part: Message) -> str:
    """RFC 3676: a space at the end of a line is a soft break, which may even fall within a word."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    return _FLOWED_BREAK.sub("" if str(part.get_param("delsp", "")).lower() == "yes" else " ", text)
