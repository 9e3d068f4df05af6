import json

from harness import ProgramTest

SOURCE = b"""#include "sizes.h"
constant int count [[function_constant(0)]];
kernel void good(device float* x) { float sized[count + SIZE] = {}; *x = sized[0]; }
kernel void bad(device float* x) {
    *x = missing;
}
"""


class KernelTest(ProgramTest):
    def setUp(self):
        super().setUp()
        (self.folder / "in here").mkdir()
        self.write("in here/sizes.h", b"#define SIZE (2 * HALF)\r\n")
        self.write("in here/k.metal", SOURCE)

    def test_lists_every_kernel_and_points_at_the_error(self):
        result = self.run_program("kernel", "check", "in here/k.metal", "-D", "HALF=2", status=2)
        verdicts = sorted(line.split() for line in result.stdout.decode().splitlines())
        self.assertEqual(verdicts, [["FAILED", "cpu", "bad"], ["ok", "cpu", "good"]])
        self.assertIn("in here/k.metal:5", result.stderr.decode())

    def test_one_kernel_as_an_editor_on_windows_saves_it(self):
        self.write("k.metal", b"\xef\xbb\xbf" + SOURCE.replace(b"\n", b"\r\n"))
        line = self.output(
            "kernel", "check", "-DHALF", "-I", "in here", "k.metal", "good", "--constant", "count=3", "--json"
        )
        self.assertEqual(json.loads(line), {"kernel": "good", "target": "cpu", "compiles": True, "error": ""})

    def test_a_seed_picks_the_same_sample_again(self):
        self.write("many.metal", "".join(f"kernel void k{i}() {{ missing; }}\n" for i in range(1000)).encode())

        def sample(*seed):
            result = self.run_program("kernel", "check", "many.metal", "--sample", "2", *seed, status=2)
            return {line.split()[2] for line in result.stdout.decode().splitlines()}

        self.assertEqual(len(first := sample()), 2)
        self.assertEqual(sample("--seed", "0"), first)
        self.assertNotEqual(sample("--seed", "1"), first)
        self.assert_refused("above 0", "kernel", "check", "many.metal", "--sample", "0")
        self.assert_refused("needs --sample", "kernel", "check", "many.metal", "--seed", "1")

    def test_bad_usage_is_refused(self):
        self.write("empty.metal", b"")
        self.assert_refused("usage", "kernel", "run", "empty.metal")
        self.assert_refused("absent.metal", "kernel", "check", "absent.metal")
        self.assert_refused("has no kernels", "kernel", "check", "empty.metal")
        self.assert_refused("unknown device", "kernel", "check", "empty.metal", "--for", "vulkan")
        self.assert_refused("metal, cuda or opencl", "kernel", "check", "empty.metal", "--language", "hlsl")
        self.assert_refused(
            "cannot start no-such-c++", "kernel", "check", "empty.metal", env={"RINGMILL_CXX": "no-such-c++"}
        )
        result = self.run_program("kernel", "check", "in here/k.metal", "other", status=2)
        self.assertIn("It has good, bad", result.stderr.decode())
