import json

from harness import FULL, ProgramTest


class Program(ProgramTest):
    def rows(self, *arguments, **options):
        return [json.loads(line) for line in self.output(*arguments, "--json", **options).splitlines()]

    def test_help_and_version(self):
        self.assertRegex(self.output("--version"), r"^ringmill \d+\.\d+\.\d+\n$")
        self.assertIn("selftest", self.output("--help"))
        self.assertRegex(self.output("commit", "--help"), r"--degree N .*default 1024(.|\n)*FILE")
        self.assert_refused("A command is required")
        self.assert_refused("frobnicate", "frobnicate")

    def test_devices_covers_every_back_end(self):
        rows = self.rows("devices")
        self.assertEqual({row["backend"] for row in rows}, {"cuda", "opencl", "metal", "cpu"})
        self.assertEqual(sum(row.get("auto", False) for row in rows), 1)

    def test_an_absent_back_end_says_why(self):
        nothing = {"OCL_ICD_VENDORS": str(self.folder), "OCL_ICD_FILENAMES": "", "CUDA_VISIBLE_DEVICES": ""}
        self.assertRegex(
            self.output("devices", env=nothing), r"cuda +absent: .+\nopencl +absent: .*OpenCL.*\nmetal.+\ncpu:"
        )
        self.assert_refused("opencl is not available", "selftest", "--device", "opencl", env=nothing)

    def test_selftest_passes(self):
        rows = self.rows("selftest")
        self.assertGreaterEqual(len(rows), 15)
        self.assertTrue(all(row["ok"] for row in rows))

    def test_a_report_tests_and_times_a_device(self):
        report = self.output("report", "--device", "cpu")
        self.assertRegex(report, r"^## Ringmill \d.*\n\n### cpu:\w+: .+\n\n- `self-test`: (\d+) of \1 checks passed\n")
        self.assertEqual(report.count(" us\n"), 5)
        self.assertTrue(report.endswith("\nEverything passed.\n"))
        self.assert_refused("frobnicate", "report", "--device", "frobnicate")

    def test_random_trials_pass_and_each_can_be_repeated(self):
        trials = ("selftest", "--device", "cpu", "--trials")
        rows = self.rows(*trials, "300" if FULL else "30", "--seed", "1")
        self.assertEqual(sorted(row["seed"] for row in rows if row["ok"]), list(range(1, 301 if FULL else 31)))
        self.assertEqual(self.rows(*trials, "1", "--seed", str(rows[7]["seed"])), [rows[7]])
        self.assertRegex(
            self.output("selftest", "--device", "cpu", "--minutes", "1e-12"), r"\nseed \d+\n.*\n1 of 1 checks"
        )
        self.assert_refused("--seed needs", "selftest", "--seed", "1")
        self.assert_refused("above 0", "selftest", "--minutes", "0")

    def test_a_failed_trial_says_how_to_repeat_it(self):
        trial = ("selftest", "--device", "cpu", "--trials", "1", "--seed", "5")
        lines = self.output(*trial, status=3, env={"RINGMILL_LIMITS": "memory=1"})
        self.assertRegex(lines, r"FAILED  5 .*out of memory.*\n.* --seed 5 --trials 1\n0 of 1 checks passed")

    def test_bench_reports_checked_cases(self):
        names = self.output("bench", "--list").split()
        self.assertIn("commit/default/2^29/from-host", names)
        case = next(name for name in names if name.startswith("cpu/commit"))
        (row,) = self.rows("bench", case)
        self.assertEqual((row["case"], row["checked"]), (case, True))
        self.assertTrue(0 < row["min_us"] <= row["us"] <= row["max_us"] and row["device"])
        self.assert_refused("no benchmark case starts with 'sort'", "bench", "sort")
