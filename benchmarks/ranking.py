"""Time `genomiser rank` beside `bcftools view -Ou` on the same VCF.

Usage: python -m benchmarks.ranking VCF [further arguments of genomiser rank]
"""

import sys
import tempfile

from benchmarks.timing import GENOMISER, compared

if __name__ == "__main__":
    vcf, *options = sys.argv[1:]
    with tempfile.TemporaryDirectory() as out:
        ours, baseline = compared(
            [[*GENOMISER, "rank", "--vcf", vcf, *options, "--out", out], ["bcftools", "view", "-Ou", vcf]]
        )
    print(f"genomiser rank: {ours}; bcftools view -Ou: {baseline}; ratio {ours.seconds / baseline.seconds:.2f}")
