"""The man page and the completion scripts that the build makes, against the help."""

import os
import pty
import re
import select
import subprocess

from tests.cli.harness import CliTest
from tools.tenon_ctypes import BUILD

SHARE = BUILD / "share"


class Shells(CliTest):
    def setUp(self):
        super().setUp()
        commands = re.findall(r"^  tenon (\S+)", self.tenon("--help").stdout, re.M)
        helps = {command: self.tenon(command, "--help").stdout for command in commands}
        self.options = {name: set(re.findall(r"^  (?:-. \[ )?(--[\w-]+)", text, re.M)) for name, text in helps.items()}
        self.assertLessEqual({"--input", "--shape", "--help"}, self.options["compare"])

    def test_the_man_page_has_every_command_and_option(self):
        page = self.tenon("-man", "-Tascii", "-ww", "-P-cbou", SHARE / "man/man1/tenon.1", program=["groff"])
        self.assertEqual(page.stderr, "")
        self.assertLessEqual(set(self.options).union(*self.options.values()), set(page.stdout.split()))

    def test_bash_offers_commands_options_and_choices(self):
        def offered(*words):
            script = 'source "$0"; COMP_WORDS=("$@"); COMP_CWORD=$(($# - 1)); _tenon tenon "${@: -1}" "${@: -2:1}"'
            file = SHARE / "bash-completion/completions/tenon"
            result = self.tenon("-c", script + '; echo "${COMPREPLY[@]}"', file, "tenon", *words, program=["bash"])
            return set(result.stdout.split())

        self.assertEqual(offered(""), {*self.options, "--help", "--version"})
        for command, options in self.options.items():
            self.assertEqual(offered(command, "-"), options)
        self.assertEqual(offered("run", "--format", "p"), {"pb", "png"})
        self.assertEqual(offered("run", "--fit", "=", "c"), {"crop"})
        self.assertEqual(offered("completion", ""), {"bash", "zsh"})
        self.assertEqual(offered("run", "-i", ""), set())

    def test_zsh_completes_what_is_typed_at_its_prompt(self):
        self.write("photo.jpg", "")
        setup = f"fpath=({SHARE}/zsh/vendor-completions $fpath); autoload compinit; compinit -uD; unsetopt prompt_sp\n"
        self.write(".zshrc", setup + 'tenon() { print -r -- "$*" >>typed }\n')
        lines = {
            "compa\t": "compare",
            "compare --tol\t0": "compare --tolerance=0",
            "run pho\t --format w\t": "run photo.jpg --format wav",
            "run -i x=pho\t --pixels=im\t": "run -i x=photo.jpg --pixels=imagenet",
            "completion z\t": "completion zsh",
        }
        ours, theirs = pty.openpty()
        self.addCleanup(os.close, ours)
        self.addCleanup(os.close, theirs)
        terminal = {"stdin": theirs, "stdout": theirs, "stderr": theirs, "start_new_session": True}
        with subprocess.Popen(["zsh", "-di"], env=self.env | {"TERM": "xterm"}, cwd=self.folder, **terminal) as shell:
            self.addCleanup(shell.kill)
            shown = b""
            for count, line in enumerate([*(f"tenon {each}" for each in lines), "exit"], 1):
                # The line editor turns on bracketed paste when it is ready.
                while shown.count(b"\x1b[?2004h") < count and select.select([ours], [], [], 60)[0]:
                    shown += os.read(ours, 4096)
                os.write(ours, line.encode() + b"\n")
            shell.wait(60)
        self.assertEqual((self.folder / "typed").read_text().splitlines(), list(lines.values()))
