"""E-mail. A message is a document: its subject, a blank line, and its body."""

import codecs
import email
import email.policy
import re
from collections.abc import Iterator, Sequence
from contextlib import nullcontext, suppress
from email.message import Message
from itertools import chain
from pathlib import Path
from typing import NamedTuple

from fstpattern.errors import InputError, Losses
from fstpattern.storage.decoding import codec_for, decoded_bytes
from fstpattern.storage.libraries import MissingLibrary, encrypted, refusing_failure
from fstpattern.storage.sheets import WINDOWS_CODEC
from fstpattern.text.markup import html_text

MAILBOX_START = re.compile(rb"From \S+ .*\d\d:\d\d.*\r?\n[\w-]+:")
MESSAGE_START = re.compile(rb"(?i)(?:[\w-]+:.*\r?\n(?:[ \t].*\r?\n)*)*?(?:message-id|mime-version):")

_SEPARATOR = re.compile(rb"From \S+ +(?:\w{3} \w{3} +\d+ )?\d\d:\d\d[^\r]*\r?$|From (?:- ?)?\r?$")
_WIDER = {"iso8859-1": WINDOWS_CODEC, "gb2312": "gb18030", "euc_kr": "cp949", "shift_jis": "cp932"}
"""What mail programs mean by these."""
_STUB_SHARE = 3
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
        """A file's only one. In a mailbox, one that is encrypted or damaged is counted, and the others are read."""
        if (message := self._parsed(data)).get_content_type() in _ENCRYPTED:
            raise encrypted(self.name)
        if message.get_content_maintype() == "multipart" and not message.is_multipart():
            raise InputError(f"{self.name}: damaged, since it lacks the parts that it announces. Save it again.")
        return message

    def messages(self, file: Path) -> Iterator[Message]:
        """A line that starts with "From " and has a time starts a message. `mailbox` would also part them in a body."""
        lines: list[bytes] = []
        with file.open("rb") as stream:
            for number, line in enumerate(chain(stream, [b"From - 00:00\n"])):
                if not _SEPARATOR.match(line.removeprefix(codecs.BOM_UTF8)):
                    if not number:
                        raise InputError(f'{self.name}: no mailbox, since it does not start with a line "From ...".')
                    lines.append(line)
                elif number:
                    yield self._parsed(b"".join(lines))
                    lines.clear()

    def _parsed(self, data: bytes) -> Message:
        with refusing_failure(self.name, "message"):
            message = email.message_from_bytes(data.removeprefix(codecs.BOM_UTF8).lstrip(), policy=email.policy.default)
        if not message.keys():
            raise InputError(f"{self.name}: no e-mail, since it has no headers. If it is plain text, end it in .txt.")
        return message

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
        elif kind == "multipart/alternative" and inner:
            yield self._best_of(inner, place)
        elif kind.startswith("multipart/") and inner:
            yield from (text for each in inner for text in self._bodies(each, place))
        elif kind.startswith("multipart/"):
            self.losses.add("Left out a body that lacks the parts it announces, in {}", "damaged message", place)
        elif kind in ("text/plain", "text/html") and part.get_content_disposition() != "attachment":
            text = self._decoded(part, place)
            yield html_text(text, place) if kind == "text/html" else _unwrapped(_ESCAPED_FROM.sub(r"\1", text), part)
        elif (part.get_filename() or kind.startswith("text/")) and not kind.startswith("image/"):
            self.losses.add("Left out {}: save those that you need as files", "attachment", place)

    def _best_of(self, forms: Sequence[Message], place: str) -> str:
        """The first, which is the plainest, unless it is a stub such as "View this in your browser"."""
        best = "\n\n".join(self._bodies(forms[0], place)).strip()
        for form in (form for form in forms[1:] if form.get_content_type() == "text/html" or form.is_multipart()):
            with suppress(MissingLibrary) if best else nullcontext():
                if len(text := "\n\n".join(self._bodies(form, place))) > _STUB_SHARE * len(best):
                    best = text
        return best

    def _decoded(self, part: Message, place: str) -> str:
        """In the character set that it declares, or else in the user's. A bad byte is no reason to lose a message."""
        if transfer := part.get("content-transfer-encoding"):
            part.replace_header("content-transfer-encoding", str(transfer).strip())
        data, declared = part.get_payload(decode=True), "ascii"
        assert isinstance(data, bytes)
        with suppress(LookupError):
            declared = codecs.lookup(part.get_content_charset("ascii")).name
        for codec in (_WIDER.get(declared, declared), own := codec_for(self.path, self.encoding, data)):
            with suppress(UnicodeError, LookupError):
                return data.decode(codec)
        if declared == "ascii":
            return decoded_bytes(data, self.name, own).read()  # This fails, with the advice.
        self.losses.add("Found bytes that are not of its character set in {}", "message", place)
        return data.decode(_WIDER.get(declared, declared), "replace")


def _unwrapped(text: str, part: Message) -> str:
    """RFC 3676: a space at the end of a line is a soft break, which may even fall within a word."""
    if str(part.get_param("format", "")).lower() != "flowed":
        return text
    return _FLOWED_BREAK.sub("" if str(part.get_param("delsp", "")).lower() == "yes" else " ", text)
