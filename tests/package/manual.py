"""Prints a program that runs every C++ example of the given pages. Each may use a `device` and a `stream`."""

import re
import sys
from pathlib import Path

print("#include <fstream>\n#include <ringmill/ringmill.hpp>\nint main() {")
print('std::ofstream("big.iso") << "a message";')
print("const ringmill::Device device = ringmill::Device::open();\nconst ringmill::Stream stream(device);")
for page in sys.argv[1:]:
    for block in re.findall(r"^```cpp\n(.*?)^```", Path(page).read_text(), re.MULTILINE | re.DOTALL):
        print(f"{{\n{block}}}")
print("}")
