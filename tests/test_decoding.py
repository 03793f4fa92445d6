import pytest

from bot.decoding import decode_bytes, decode_file

UNICODE = ["utf-8", "utf-8-sig", "utf-16", "utf-16-le", "utf-16-be", "utf-32"]


@pytest.mark.parametrize("encoding", [*UNICODE, "cp1252"])
@pytest.mark.parametrize("text", ["Järvi", "né", "ÅÄÖ <a@b.example>\n", "hidden: [“Weiß”]\n"])
def test_a_short_file_reads_alike_in_every_encoding(text, encoding):
    assert decode_file(text.replace("\n", "\r\n").encode(encoding)) == text


@pytest.mark.parametrize("encoding", ["utf-8", "latin-1"])
def test_a_name_from_git_may_be_in_an_older_encoding(encoding):
    assert decode_bytes("Järvi".encode(encoding)) == "Järvi"
