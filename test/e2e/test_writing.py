"""What stays of a file that vtidy writes, whichever kind of file it is."""
import json
import os
import resource
import shutil
import struct
import subprocess
import time
import unittest

from harness import FIXED, SHAPE, VTIDY, TestCase

ACL = "system.posix_acl_access"
# The owner and user 61003 may read and write, and the group may read.
SHARED = struct.pack("<I" + "HHi" * 5, 2, 1, 6, -1, 2, 6, 61003, 4, 4, -1, 16, 6, -1, 32, 0, -1)


def no_room():
    resource.setrlimit(resource.RLIMIT_FSIZE, (0, 0))


class Writing(TestCase):
    def test_any_character_may_be_in_a_path(self):
        self.project = self.new_project("feature%2Fx %%%% é")
        self.shapes().vtidy("check", "--write-baseline=100%.json")
        self.project.vtidy("init")
        self.project.vtidy("fix", "--export-fixes=50%.yaml", status=1)
        self.project.vtidy("fix", status=0)
        self.assertEqual(self.project.read("shape.h"), FIXED)
        for name in ("100%.json", "50%.yaml", ".clang-tidy", ".cache/vtidy/index", ".cache/vtidy/.gitignore"):
            self.assertTrue((self.project.root / name).stat().st_size, name)

    def test_without_room_the_old_text_stays(self):
        old = {".clang-tidy": "Checks: 'bugprone-*'\n", "old.json": "old", "old.yaml": "old", "shape.h": SHAPE}
        self.shapes().write(old)
        self.assertIn("could not save the index", self.project.vtidy("check", status=1, preexec_fn=no_room).stderr)
        for command in (["init"], ["check", "--write-baseline=old.json"], ["interfaces", "--write=old.json"],
                        ["fix", "--export-fixes=old.yaml"], ["fix"], ["fix", "--verify-with=true"]):
            self.assertIn("File too large", self.project.vtidy(*command, "--no-cache", status=2, preexec_fn=no_room).stderr)
        self.assertEqual({name: self.project.read(name) for name in old}, old)
        self.assertEqual(list(self.project.root.rglob(".vtidy-*")), [])

    def test_links_are_written_through(self):
        self.shapes().write({"kept/old.json": ""})
        (self.project.root / "kept/old.json").chmod(0o604)
        for name in ("old.json", "new.json"):
            (self.project.root / name).symlink_to(f"kept/{name}")
            self.project.vtidy("check", f"--write-baseline={name}", umask=0o027)
            self.assertTrue((self.project.root / name).is_symlink())
            self.assertIn("Shape::id", self.project.read(f"kept/{name}"))
        self.assertEqual([(self.project.root / name).stat().st_mode & 0o777 for name in ("old.json", "new.json")],
                         [0o604, 0o640])

    def test_streams_are_written_to(self):
        self.shapes()
        for name in ("-", "/dev/stdout", "/dev/fd/1"):
            self.assertIn("findings", json.loads(self.project.vtidy("check", f"--write-baseline={name}").stdout))
        self.project.vtidy("check", "--write-baseline=/dev/null")
        self.assertIn("No space left", self.project.vtidy("check", "--write-baseline=/dev/full", status=2).stderr)

    def set_attribute(self, path, name, value):
        try:
            os.setxattr(path, name, value)
        except OSError as error:
            self.skipTest(f"no {name} here: {error}")

    def test_the_acl_and_other_attributes_stay(self):
        header = self.shapes().root / "shape.h"
        self.set_attribute(header, ACL, SHARED)
        self.set_attribute(header, "user.origin", b"a\0b")
        self.project.vtidy("fix", status=0)
        self.assertEqual(self.project.read("shape.h"), FIXED)
        self.assertEqual((os.getxattr(header, ACL), os.getxattr(header, "user.origin")), (SHARED, b"a\0b"))

    def test_a_file_does_not_gain_the_acl_of_its_folder(self):
        self.set_attribute(self.shapes().root, "system.posix_acl_default", SHARED)
        self.project.vtidy("fix", status=0)
        self.assertNotIn(ACL, os.listxattr(self.project.root / "shape.h"))

    @unittest.skipUnless(os.geteuid() == 0, "only root can act as another user")
    def test_the_group_stays_or_the_file_does(self):
        header = self.shapes().root / "shape.h"
        program = shutil.copy(VTIDY, self.project.root.parent)
        self.project.root.parent.chmod(0o755)
        self.project.root.chmod(0o777)
        os.chown(header, 61001, 62000)
        header.chmod(0o666)
        said = self.project.run(program, "fix", status=2, user=61002, group=61002, extra_groups=[]).stderr
        self.assertIn("did not write shape.h: it would lose its group", said)
        self.assertEqual(self.project.read("shape.h"), SHAPE)
        self.project.run(program, "fix", user=61002, group=61002, extra_groups=[62000])
        self.assertEqual((self.project.read("shape.h"), header.stat().st_gid), (FIXED, 62000))

    def test_records_that_nest_without_end(self):
        self.shapes().write({"deep.json": "[" * 200000, "name.json": json.dumps(
            {"version": 1, "findings": {"vtidy-raw-memory": {'\\"' + "[" * 999: 1}}})})
        for command in (["check", "--baseline=deep.json"], ["interfaces", "--against=deep.json"]):
            self.assertIn("nest too deeply", self.project.vtidy(*command, status=2).stderr)
        self.project.vtidy("check", "--baseline=name.json", status=1)

    def test_the_journal_leaves_no_trace(self):
        self.shapes().vtidy("fix", "--no-cache", status=0)
        self.assertFalse((self.project.root / ".cache").exists())

    def test_after_a_kill_all_files_are_old_or_all_are_new(self):
        headers = {f"h{i:03}.h": SHAPE.replace("Shape", f"S{i}") for i in range(200)}
        self.project.create({**headers, "a.cpp": "".join(f'#include "{name}"\n' for name in headers)})
        fix = subprocess.Popen([VTIDY, "fix", "--checks=-*final"], cwd=self.project.root,
                               stdout=subprocess.DEVNULL, stderr=subprocess.DEVNULL)
        while self.project.read("h000.h") == headers["h000.h"] and fix.poll() is None:
            time.sleep(0.0001)
        fix.kill()
        fix.wait()
        self.project.vtidy("index")
        self.assertEqual(len({self.project.read(name) == text for name, text in headers.items()}), 1)
        self.assertEqual(list(self.project.root.glob(".vtidy-*")), [])
