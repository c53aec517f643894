"""The mitochondrial genes, which are the same in both assemblies."""

import pandas as pd

# The 37 genes of the rCRS (NC_012920.1): first and last position, and strand.
_GENES = """
TF 577 647 +, RNR1 648 1601 +, TV 1602 1670 +, RNR2 1671 3229 +, TL1 3230 3304 +, ND1 3307 4262 +, TI 4263 4331 +,
TQ 4329 4400 -, TM 4402 4469 +, ND2 4470 5511 +, TW 5512 5579 +, TA 5587 5655 -, TN 5657 5729 -, TC 5761 5826 -,
TY 5826 5891 -, CO1 5904 7445 +, TS1 7446 7514 -, TD 7518 7585 +, CO2 7586 8269 +, TK 8295 8364 +, ATP8 8366 8572 +,
ATP6 8527 9207 +, CO3 9207 9990 +, TG 9991 10058 +, ND3 10059 10404 +, TR 10405 10469 +, ND4L 10470 10766 +,
ND4 10760 12137 +, TH 12138 12206 +, TS2 12207 12265 +, TL2 12266 12336 +, ND5 12337 14148 +, ND6 14149 14673 -,
TE 14674 14742 -, CYB 14747 15887 +, TT 15888 15953 +, TP 15956 16023 -
"""


def mitochondrial_genes() -> pd.DataFrame:
    """In genePred's columns, under HGNC's names."""
    rows = []
    for name, first, end, strand in (gene.split() for gene in _GENES.split(",")):
        start, symbol = int(first) - 1, f"MT-{name}"
        rows.append({
            "name": symbol, "name2": symbol, "chrom": "MT", "strand": strand, "txStart": start, "txEnd": end,
            "cdsStart": end if name.startswith(("T", "RNR")) else start, "cdsEnd": end,
            "exonCount": 1, "exonStarts": str(start), "exonEnds": end,
        })  # fmt: skip
    return pd.DataFrame(rows)
