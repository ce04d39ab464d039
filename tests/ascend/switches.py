"""Lets a test skip any one call in a kernel, chosen when the program starts.

Device code cannot read the environment, so the host passes the choice as the kernel's last
argument, and each core keeps it in a variable of its own.
"""

import re

PRELUDE = """#include <cstdlib>
#include "kernel_operator.h"
__BLOCK_LOCAL__ inline int skipped_site;
__aicore__ inline bool Keeps(int site) { return skipped_site != site; }
inline uint64_t Skipped() { return std::atoi(std::getenv("SKIPPED")); }
"""
NOTHING = 255


def add_switches(text, call, sites):
    """Guards each match of `call`, and adds it to `sites`."""

    def switched(found):
        sites.append(found[0])
        return f"(Keeps({len(sites) - 1}) ? {found[0]} : void())"

    text = re.sub(
        r"(__global__ [^{]*)\) \{",
        r"\1, uint64_t skipped) { skipped_site = skipped;",
        call.sub(switched, text),
    )
    return re.sub(r"(>>>\([^;]*)\);", r"\1, Skipped());", text)
