import errno
import tomllib
from pathlib import Path

import pytest

from bot.cli import init
from bot.settings import Forum, Mode, load_settings
from tests.commands import invoke
from tests.mail.support import post

AT_GMAIL = (
    "Delivered-To: Nomicbot@gmail.com\n"
    "Authentication-Results: mx.google.com; dkim=pass header.i=@example.net; spf=pass smtp.mailfrom=b@host.example\n"
)
SAMPLE = post(fields="X-Mailman-Version: 2.1.39\n", trail=AT_GMAIL).replace(b"<business.lists", b"<nomic")
LEARNT = Forum(
    address="business@lists.example.org", software="mailman2", list_id="nomic.example.org", domain="host.example"
)


@pytest.fixture(autouse=True)
def folder(tmp_path, monkeypatch):
    monkeypatch.chdir(tmp_path)
    Path("post.eml").write_bytes(SAMPLE)


@pytest.fixture
def answer(monkeypatch):
    monkeypatch.setattr(init, "is_attended", lambda: True)
    return lambda *lines: run(input="".join(f"{line}\n" for line in lines))


def run(*words, input=None):
    return invoke("init", *words, typed=input)


def mode(name):
    return Path(name).stat().st_mode & 0o777


def test_without_a_terminal_it_writes_a_working_file_that_only_drafts():
    assert run().exit_code == 0
    settings = load_settings(Path())
    assert {role: office.mode for role, office in settings.offices.items()} == dict.fromkeys(
        ("promoter", "assessor", "accountor"), Mode.DRAFT
    )
    assert (settings.game, mode("config.toml"), mode("game.db")) == ("agora", 0o600, 0o600)


def test_learns_the_list_and_the_provider_from_one_post():
    assert run("--sample", "post.eml").exit_code == 0
    settings = load_settings(Path())
    assert (settings.address, settings.forums) == ("nomicbot@gmail.com", (LEARNT,))
    assert (settings.imap.authserv_id, settings.smtp.host) == ("mx.google.com", "smtp.gmail.com")


def test_the_authors_own_signature_is_not_taken_for_the_lists():
    trail = "Authentication-Results: mx.example.com; dkim=pass header.d=example.org\n"
    Path("post.eml").write_bytes(post(trail=trail, sender="From: ada@example.org\n"))
    run("--sample", "post.eml")
    assert load_settings(Path()).forums[0].domain == "lists.example.org"


def test_with_a_sample_most_answers_are_enter(answer):
    password = 'abcd "é\\ 🔑'
    result = answer(
        "", "'post.eml' ", "", "me@example.net", "", "chat@lists.example.org", "n", "", "", "", "", "", password
    )
    assert result.exit_code == 0 and "abcd" not in result.output
    settings = load_settings(Path())
    chat = Forum(address="chat@lists.example.org", public=False, software="mailman2", domain="host.example")
    assert (settings.admin, settings.forums) == ("me@example.net", (LEARNT, chat))
    assert (settings.imap.host, settings.imap.password, settings.smtp.password) == (
        "imap.gmail.com",
        password,
        password,
    )


def test_asks_again_after_a_wrong_answer(answer):
    result = answer(
        *("agroa", "agora", "nothing.eml", "", "bot", "bot@example.com", "me@example.net", "game@groups.io", "", ""),
        *("y", "mx.example.com;", "mail.example.com:143", "mail.example.com", "starttls", ""),
        *("localhost", "none", "70000", "1025", "", "", "n"),
    )
    assert result.exit_code == 0
    for complaint in ("Did you mean 'agora'?", "No such file", "is not an address", "with no port", "70000 is not"):
        assert complaint in result.output
    settings = load_settings(Path())
    assert (settings.forums[0].software, settings.imap.port, settings.smtp.port) == ("groups.io", 143, 1025)
    assert (settings.imap.authserv_id, settings.imap.password_env) == ("mx.example.com", "NOMICBOT_PASSWORD")
    assert not settings.smtp.user


def test_keeps_a_config_that_is_there_and_shields_its_password():
    run("--sample", "post.eml")
    Path("game.db").unlink()
    typed = Path("config.toml").read_text().replace("password_env", "password")
    Path("config.toml").write_text(typed)
    Path("config.toml").chmod(0o644)
    assert run().exit_code == 0
    assert (Path("config.toml").read_text(), mode("config.toml")) == (typed, 0o600)


def test_never_replaces_a_game():
    run()
    before = Path("game.db").read_bytes()
    assert "already holds a game" in run().output
    assert 'has game = "agora"' in run("--game", "bnomic").output
    assert Path("game.db").read_bytes() == before


@pytest.mark.parametrize("words", [("--game", "chess"), ("--sample", "private.eml"), ("--state", "missing.json")])
def test_a_wrong_option_leaves_nothing_behind(words):
    Path("private.eml").write_bytes(post(listed=""))
    assert run(*words).exit_code == 1
    assert sorted(path.name for path in Path().iterdir()) == ["post.eml", "private.eml"]


def test_a_full_disk_leaves_no_empty_config(monkeypatch):
    def no_room(settings):
        raise OSError(errno.ENOSPC, "No space left on device")

    monkeypatch.setattr("bot.doctor.config._tables", no_room)
    assert "No space left" in run().output and not Path("config.toml").exists()


def test_the_manuals_examples_are_valid():
    run()
    start = Path("config.toml").read_text()
    page = (Path(__file__).parents[2] / "docs/mailboxes.md").read_text()
    examples = [block.partition("```")[0] for block in page.split("```toml")[1:]]
    for example in examples:
        Path("config.toml").write_text(start + example)
        assert load_settings(Path()).imap.host == tomllib.loads(example)["imap"]["host"]
    assert len(examples) == 4
