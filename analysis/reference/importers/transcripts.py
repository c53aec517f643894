"""Gene models from a UCSC extended genePred table, with or without its `bin` column, or from GFF3 or GTF."""

from pathlib import Path

import numpy as np
import pandas as pd

from analysis.columns import offsets_of
from analysis.errors import InputError
from analysis.reference.build import Job
from analysis.reference.genes import NO_GENE, Transcripts
from analysis.reference.importers.gene_ids import genes_named
from analysis.reference.importers.gff import read_gff
from analysis.reference.importers.mane import Mane
from analysis.reference.importers.mitochondrion import mitochondrial_genes
from analysis.reference.importers.reading import contig_codes, naming, read_frame, refuse_other_assembly
from analysis.reference.intervals import Intervals
from analysis.reference.storage import load, save
from analysis.variants.genome import MT, POSITION_BITS, contig_code, locus_of

GENEPRED = ["name", "chrom", "strand", "txStart", "txEnd", "cdsStart", "cdsEnd", "exonCount", "exonStarts",
            "exonEnds", "score", "name2"]  # fmt: skip
EXON_FLANK = 50


def build(job: Job) -> int:
    (role,) = job.source.files
    path = job.source.file(role)
    with naming(path):
        models = _read_genepred(path) if role == "genepred" else read_gff(path)
        # Sources leave out the mitochondrial RNA genes, or place the genes on another sequence.
        models = pd.concat([models[models.chrom.map(contig_code) != MT], mitochondrial_genes()], ignore_index=True)
        models = models.astype(dict.fromkeys(["txStart", "txEnd", "cdsStart", "cdsEnd", "exonCount"], np.int64))
        models = _choose(_with_genes(models.assign(contig=contig_codes(models.chrom)), job))
        refuse_other_assembly(locus_of(models.contig.to_numpy(), models.txEnd.to_numpy()), job.source.assembly)
        _save(models, job.out)
    return len(models) if (models.contig != MT).any() else 0


def _read_genepred(path: Path) -> pd.DataFrame:
    table = read_frame(path, skip=(b"#",))
    has_bin = len(table.columns) > 3 and table[3].isin(["+", "-"]).all()
    table = table.iloc[:, int(has_bin) : int(has_bin) + len(GENEPRED)]
    if len(table.columns) < len(GENEPRED):
        raise InputError("It is not an extended genePred table, which names the gene in its name2 column.")
    return table.set_axis(GENEPRED, axis=1)


def _with_genes(models: pd.DataFrame, job: Job) -> pd.DataFrame:
    gene = genes_named(job, models.name2)
    status = pd.Series(0, models.index)
    if "mane" in job.built:
        mane = pd.DataFrame(vars(load(Mane, job.built["mane"]))).drop_duplicates("accession").set_index("accession")
        accession = models["name"].str.replace(r"\..*", "", regex=True)
        by_accession = accession.map(mane.gene).fillna(NO_GENE)
        gene, status = by_accession.where(by_accession != NO_GENE, gene), accession.map(mane.status).fillna(0)
    return models.assign(gene=gene.astype(np.int32), mane=status.astype(np.uint8))


def _choose(models: pd.DataFrame) -> pd.DataFrame:
    """Curated transcripts of HGNC genes. A coding gene's non-coding isoforms would only add false splice sites."""
    models = models[(models.contig > 0) & (models.gene != NO_GENE) & ~models["name"].str.match("X[MR]_")]
    coding = models.cdsEnd > models.cdsStart
    keep = coding | ~coding.groupby([models.gene, models.contig]).transform("any")
    return models[keep].sort_values(["contig", "txStart", "name"]).reset_index(drop=True)


def _save(models: pd.DataFrame, out: Path) -> None:
    starts, ends = (
        np.array(",".join(models[column].str.rstrip(",")).split(","), np.int64) for column in ("exonStarts", "exonEnds")
    )
    first_exon = offsets_of(models.exonCount.to_numpy())
    owner = np.repeat(np.arange(len(models)), models.exonCount)
    exon_length = ends - starts
    running = offsets_of(exon_length)
    length = np.diff(running[first_exon])
    cds_start, cds_end = (
        np.add.reduceat(np.clip(models[column].to_numpy()[owner] - starts, 0, exon_length), first_exon[:-1])
        for column in ("cdsStart", "cdsEnd")
    )
    by_merit = models.assign(tier=models.mane.replace(0, 3), cds=cds_start - cds_end, span=-length)
    preference = (
        by_merit.sort_values(["tier", "cds", "span", "name"]).groupby(["gene", "contig"]).cumcount().sort_index()
    )
    contig = models.contig.to_numpy()
    transcripts = Transcripts(
        name=models["name"].to_numpy(object),
        gene=models.gene.to_numpy(),
        preference=preference.clip(upper=255).to_numpy(np.uint8),
        mane=models.mane.to_numpy(),
        forward=(models.strand == "+").to_numpy(),
        start0=locus_of(contig, models.txStart.to_numpy()),
        end=locus_of(contig, models.txEnd.to_numpy()),
        length=length,
        cds_start_offset=cds_start,
        cds_end_offset=cds_end,
        first_exon=first_exon,
        exon_key=(owner << POSITION_BITS) + starts,
        exon_length=exon_length.astype(np.int32),
        exon_offset=(running[:-1] - running[first_exon[:-1]][owner]).astype(np.int32),
    )
    save(out, transcripts)
    flanked = (locus_of(contig[owner], starts) - EXON_FLANK, locus_of(contig[owner], ends) + EXON_FLANK)
    save(out, Intervals.of(*flanked).merged())
