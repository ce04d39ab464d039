import sys

import numpy as np

case_output_specs = {0: [("z", np.float32, 2e-4, 2e-4, 0.01)]}

if __name__ == "__main__":
    name, dtype, rtol, atol, share = case_output_specs[0][0]
    got, want = (np.fromfile(f"output/{kind}{name}.bin", dtype) for kind in ["", "golden_"])
    sys.exit(int(np.mean(~np.isclose(got, want, rtol, atol)) > share))
