"""Check consequences and HGVS names against ClinVar's own, and consequences against `bcftools csq`.

Usage: python -m benchmarks.annotation DATA SCRATCH

DATA is the folder of public test data. Each function returns a table with a row for each variant and transcript.
"""

import gzip
import sys
from pathlib import Path
from typing import Any

import numpy as np
import pandas as pd
import pysam.bcftools

from analysis.columns import Array
from analysis.inputs.settings import Settings
from analysis.reference.build import build
from analysis.reference.release import AssemblyData, Release
from analysis.results.variant_rows import names_on
from analysis.variants.annotate import Annotated, annotate
from analysis.variants.consequence import effects_on
from analysis.variants.effects import TERMS
from analysis.variants.genome import Assembly, contig_code, contig_of, position_of
from analysis.variants.scan import scan

CHROMOSOMES = {Assembly.GRCH38: "19", Assembly.GRCH37: "20"}
CLINVAR_TERMS = {
    "3-utr": "3_prime_UTR_variant", "5-utr": "5_prime_UTR_variant", "init-loss": "start_lost",
    "nonsense": "stop_gained",
    "splice-3": "splice_acceptor_variant", "splice-5": "splice_donor_variant",
    "noncoding": "non_coding_transcript_exon_variant", "non_coding": "intron_variant",
}  # fmt: skip
SITE = ["pos", "ref", "alt"]
_HEADER = "##fileformat=VCFv4.2\n#CHROM\tPOS\tID\tREF\tALT\tQUAL\tFILTER\tINFO\tFORMAT\tsample\n"


def release_with_sequence(data: Path, scratch: Path) -> Release:
    manifest = 'without = ["clinvar"]\n'  # so that no answer comes from ClinVar
    for assembly, chrom in CHROMOSOMES.items():
        fasta = data / f"genome/{assembly}.chr{chrom}.fa.gz"
        manifest += f'[[source]]\nkind = "genome"\nassembly = "{assembly}"\nfiles.fasta = "{fasta}"\n'
    (scratch / "sequence.toml").write_text(manifest)
    return build(scratch / "sequence.toml", scratch / "reference", print)


def _annotated(sites: pd.DataFrame, reference: AssemblyData, vcf: Path) -> tuple[Annotated, pd.DataFrame]:
    chrom = CHROMOSOMES[reference.assembly]
    rows = sites[SITE].itertuples(index=False)
    vcf.write_text(_HEADER + "".join(f"{chrom}\t{pos}\t.\t{ref}\t{alt}\t.\t.\t.\tGT\t0/1\n" for pos, ref, alt in rows))
    annotated = annotate(scan(vcf, reference, ["sample"], Settings(), lambda _: None), reference, Settings())
    variants = annotated.variants
    found = pd.DataFrame({"pos": position_of(variants.locus), "ref": variants.ref, "alt": variants.alt})
    return annotated, found.rename_axis("variant").reset_index()


def _ours(pairs: pd.DataFrame, reference: AssemblyData, scratch: Path) -> pd.DataFrame:
    """Adds our answer for each site on the transcript that its `index` column names."""
    annotated, found = _annotated(pairs, reference, scratch / "sites.vcf")
    pairs = pairs.merge(found, on=SITE)
    variant, transcript = pairs.variant.to_numpy(), pairs["index"].to_numpy()
    change = annotated.change[variant]
    hits = effects_on(transcript, variant, change, annotated.variants, annotated.clinvar, reference)
    names = names_on(transcript, change, reference)
    return pairs.assign(
        ours=TERMS[hits.effect], our_c=names, our_p=hits.protein, in_region=hits.splice_region, slack=change.slack
    )


def _on_chromosome(reference: AssemblyData) -> Array:
    return np.flatnonzero(contig_of(reference.transcripts.start0) == contig_code(CHROMOSOMES[reference.assembly]))


def _term(name: str) -> str:
    return CLINVAR_TERMS.get(name, name if name in TERMS else f"{name}_variant")


def against_clinvar(data: Path, reference: AssemblyData, scratch: Path) -> pd.DataFrame:
    """On the transcript that ClinVar names, where the release has that version of it."""
    columns = {0: "chrom", 1: "pos", 3: "ref", 4: "alt", 7: "transcript", 9: "theirs", 10: "their_c", 11: "their_p"}
    path = data / f"clinvar/pathogenic_with_hgvs.{reference.assembly}.tsv.gz"
    table = pd.read_csv(path, sep="\t", comment="#", header=None, dtype=str, keep_default_na=False).rename(
        columns=columns
    )
    table = table.loc[table.chrom == CHROMOSOMES[reference.assembly], list(columns.values())].astype({"pos": int})
    here = _on_chromosome(reference)
    pairs = table.merge(pd.DataFrame({"transcript": reference.transcripts.name[here], "index": here}))
    print(f"{reference.assembly}: {len(table):,} variants, {len(pairs):,} of them on a transcript of the release")
    return _ours(pairs.assign(theirs=pairs.theirs.map(_term)), reference, scratch)


def write_gff(reference: AssemblyData, path: Path) -> None:
    """Each gene's main coding transcript, in the dialect that `bcftools csq` reads."""
    t, lines = reference.transcripts, []
    for index in (i for i in _on_chromosome(reference) if t.preference[i] == 0 and t.coding[i]):
        exons = np.arange(t.first_exon[index], t.first_exon[index + 1])
        (start0, end), offset = t.exon_bounds(exons), t.exon_offset[exons]
        left, right = t.cds_start_offset[index], t.cds_end_offset[index]
        rows = [
            ("gene", start0[0], end[-1], ".", f"ID=gene:g{index};biotype=protein_coding;Name=g{index}"),
            ("mRNA", start0[0], end[-1], ".", f"ID=transcript:{index};Parent=gene:g{index};biotype=protein_coding"),
        ]
        utrs = ("five_prime_UTR", "three_prime_UTR")[:: 1 if t.forward[index] else -1]
        for a, b, at in zip(start0, end, offset, strict=True):
            low, high = (a + np.clip(edge - at, 0, b - a) for edge in (left, right))
            phase = (left - (at + low - a) if t.forward[index] else at + high - a - right) % 3
            parts = [("exon", a, b, "."), (utrs[0], a, low, "."), ("CDS", low, high, phase), (utrs[1], high, b, ".")]
            rows += [(*part, f"Parent=transcript:{index}") for part in parts if part[2] > part[1]]
        chrom, strand = CHROMOSOMES[reference.assembly], "+" if t.forward[index] else "-"
        lines += [
            f"{chrom}\t.\t{kind}\t{a + 1}\t{b}\t.\t{strand}\t{phase}\t{text}\n" for kind, a, b, phase, text in rows
        ]
    path.write_text("".join(lines))


def against_csq(data: Path, reference: AssemblyData, scratch: Path) -> pd.DataFrame:
    """For a real genome's variants in coding genes on chromosome 20."""
    fasta, gff, sites, called = (scratch / name for name in ("chr20.fa", "genes.gff3", "genome.vcf", "csq.vcf"))
    fasta.write_bytes(gzip.decompress((data / "genome/GRCh37.chr20.fa.gz").read_bytes()).replace(b">chr", b">"))
    write_gff(reference, gff)
    read: dict[str, Any] = {"sep": "\t", "comment": "#", "header": None, "dtype": {1: int}}
    sample = pd.read_csv(data / "samples/corpas_genome_chr20.GRCh37.vcf.gz", usecols=[1, 3, 4], **read).set_axis(
        SITE, axis=1
    )
    _, normalised = _annotated(sample.assign(alt=sample.alt.str.split(",")).explode("alt"), reference, sites)
    _annotated(normalised, reference, sites)
    sites.write_text(
        sites.read_text().replace(
            "#CHROM", '##contig=<ID=20>\n##FORMAT=<ID=GT,Number=1,Type=String,Description="">\n#CHROM'
        )
    )
    pysam.bcftools.csq(
        "--local-csq", "-f", str(fasta), "-g", str(gff), "-o", str(called), str(sites), catch_stdout=False
    )
    table = pd.read_csv(called, usecols=[1, 3, 4, 7], **read).set_axis([*SITE, "csq"], axis=1)
    table = table.assign(csq=table.csq.str.removeprefix("BCSQ=").str.split(",")).explode("csq")
    table = table[table.csq.str.contains("|g", regex=False)]
    fields = table.csq.str.split("|")
    table = table.assign(theirs=fields.str[0].str.split("&"), index=fields.str[1].str[1:].astype(int)).explode("theirs")
    table["theirs"] = table.theirs.str.replace("_utr", "_UTR").map(_term)
    severity = table.theirs.map({term: place for place, term in enumerate(TERMS)})
    return _ours(
        table.assign(severity=severity).sort_values("severity").drop_duplicates([*SITE, "index"]), reference, scratch
    )


def consequence_differences(table: pd.DataFrame) -> pd.Series:
    """Why ClinVar's label differs from ours, for each row where it does. The first cause that applies counts."""
    t = table[table.ours != table.theirs]
    theirs, ours, protein = t.theirs.str.removesuffix("_variant"), t.ours.str.removesuffix("_variant"), t.their_p
    same_protein = t.our_p.str.replace(r"[()]|ext.*", "", regex=True) == protein.str.replace("ext.*", "", regex=True)
    at_site, in_region = t.their_c.str.contains(r"[+-][12](?!\d)"), ours == "splice_region"
    spans_boundary = t.their_c.str.match(r"c\.(\d+_\d+\+\d+|\d+-\d+_\d+)del")
    causes = {
        "same protein change, under a coarser label (stop lost, delins)": same_protein & ~in_region,
        "synonymous, and also in a splice region": same_protein & in_region,
        "the table gives no class": theirs == "other",
        "the table's own c. name removes a splice site": ours.str.match("splice_[ad]") & (at_site | spans_boundary),
        "the table says synonymous, with no p. name": (theirs == "synonymous") & (protein == "na"),
        "the table's own c. name is in the splice region, or outside our 8 bases": in_region & (theirs == "intron")
        | (ours == "intron"),
        "a duplication or insertion at a splice site that leaves the site whole": t.their_c.str.contains("dup|\\dins")
        & (protein == "na"),
        "a frameshift that stops within a few codons": (theirs == "stop_gained") & (ours == "frameshift"),
    }
    return pd.Series(np.select(list(causes.values()), list(causes), "other"))


def name_differences(table: pd.DataFrame) -> pd.Series:
    t = table[table.our_c != table.their_c]
    causes = {
        "the table's name is not valid HGVS (a repeat written as c.853insCTG)": t.their_c.str.match(r"c\.\d+ins"),
        "the table spells out the deleted bases": t.their_c.str.replace(r"del[ACGT]+$", "del", regex=True) == t.our_c,
        "placed elsewhere in one repeat, as across an exon boundary": t.slack > 0,
    }
    return pd.Series(np.select(list(causes.values()), list(causes), "other, such as RefSeq differing from the genome"))


def report(what: str, total: int, causes: pd.Series) -> None:
    print(f"  {what} agrees for {total - len(causes):,} of {total:,}: {1 - len(causes) / total:.2%}")
    for cause, count in causes.value_counts().items():
        print(f"    {count:>4}  {cause}")


if __name__ == "__main__":
    data_folder, scratch_folder = (Path(argument).resolve() for argument in sys.argv[1:3])
    scratch_folder.mkdir(exist_ok=True)
    release = release_with_sequence(data_folder, scratch_folder)
    for each in CHROMOSOMES:
        rows = against_clinvar(data_folder, release.on(each), scratch_folder)
        report("consequence", len(rows), consequence_differences(rows))
        report("c.", len(rows), name_differences(rows))
    print("bcftools csq:")
    rows = against_csq(data_folder, release.on(Assembly.GRCH37), scratch_folder)
    report("consequence", len(rows), (rows.theirs + " is our " + rows.ours)[rows.ours != rows.theirs])
