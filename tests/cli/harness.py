"""Runs the built program, which $RINGMILL names, in a folder of each test's own."""

import os
import subprocess
import tempfile
import unittest
from pathlib import Path

PROGRAM = os.path.abspath(os.environ.get("RINGMILL", "build/bin/ringmill"))
FULL = "RINGMILL_TEST_FULL" in os.environ


class ProgramTest(unittest.TestCase):
    def setUp(self):
        folder = tempfile.TemporaryDirectory()
        self.addCleanup(folder.cleanup)
        self.folder = Path(folder.name)

    def write(self, name, data):
        (self.folder / name).write_bytes(data)
        return name

    def run_program(self, *arguments, status=0, env=None, launcher=(), **options):
        options = {"stdout": subprocess.PIPE, "stderr": subprocess.PIPE} | options
        if "stdin" not in options:
            options.setdefault("input", b"")
        environment = os.environ | (env or {})
        result = subprocess.run(
            [*launcher, PROGRAM, *arguments], cwd=self.folder, env=environment, check=False, **options
        )
        self.assertEqual(result.returncode, status, result.stderr)
        return result

    def output(self, *arguments, **options):
        return self.run_program(*arguments, **options).stdout.decode(errors="surrogateescape")

    def assert_refused(self, cause, *arguments, **options):
        result = self.run_program(*arguments, status=2, **options)
        self.assertIn(cause, result.stderr.decode())
        self.assertFalse(result.stdout)
