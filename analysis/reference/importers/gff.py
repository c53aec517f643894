"""GFF3 and GTF from Ensembl, GENCODE or RefSeq, reshaped into genePred's columns."""

from collections.abc import Iterator
from pathlib import Path

import pandas as pd

from analysis.errors import InputError
from analysis.reference.importers.reading import read_frames

COLUMNS = ["chrom", "source", "type", "first", "end", "score", "strand", "phase", "attributes"]
_CODING = ["CDS", "stop_codon"]  # a GTF's CDS leaves out the stop codon


def gff_rows(path: Path) -> Iterator[pd.DataFrame]:
    for frame in read_frames(path, skip=(b"#",), names=COLUMNS):
        rows = frame[~frame.chrom.str.startswith("#") & (frame.attributes.fillna("") != "")]
        yield rows.assign(start0=rows["first"].astype(int) - 1, end=rows.end.astype(int))


def attribute(rows: pd.DataFrame, *names: str) -> pd.Series:
    """The first of these that each row has, in either format."""
    values = pd.Series(None, rows.index, dtype=str)
    for name in names:
        values = values.fillna(rows.attributes.str.extract(rf'(?:^|; ?){name}[= ]"?([^;"]+)')[0])
    return values


def read_gff(path: Path) -> pd.DataFrame:
    parts, holders = [], []
    for rows in gff_rows(path):
        own = rows[rows.type.isin(["exon", *_CODING])]
        own = own.assign(parent=attribute(own, "Parent", "transcript_id").str.split(","))
        parts.append(own[["chrom", "type", "start0", "end", "strand", "parent"]].explode("parent"))
        # A GTF need not have transcript rows, but its exons carry the same attributes.
        described = ~rows.type.str.contains("CDS|codon|UTR|utr|region") & (
            (rows.type != "exon") | ~rows.attributes.str.contains("Parent=")
        )
        holders.append(_described(rows[described]).drop_duplicates("id"))
    pieces, nodes = pd.concat(parts), pd.concat(holders).dropna(subset="id").drop_duplicates("id").set_index("id")
    exons = pieces[pieces.type == "exon"].sort_values("start0").groupby(["parent", "chrom"])
    if not exons.ngroups:
        raise InputError("It has no exons, so it is not a GFF3 or GTF file of genes.")
    models = exons.agg(
        strand=("strand", "first"),
        txStart=("start0", "min"),
        txEnd=("end", "max"),
        exonCount=("end", "size"),
        exonStarts=("start0", lambda starts: ",".join(map(str, starts))),
        exonEnds=("end", lambda ends: ",".join(map(str, ends))),
    )
    coding = (
        pieces[pieces.type.isin(_CODING)]
        .groupby(["parent", "chrom"])
        .agg(cdsStart=("start0", "min"), cdsEnd=("end", "max"))
    )
    models = models.join(coding).reset_index()
    models = models.fillna({"cdsStart": models.txEnd, "cdsEnd": models.txEnd}).join(nodes, on="parent", how="inner")
    gene = nodes.reindex(models.gene_node).set_axis(models.index)
    models["name2"] = (
        models.hgnc.fillna(gene.hgnc).fillna(models.symbol).fillna(gene.symbol).fillna(gene.title).fillna("")
    )
    # Ensembl and GENCODE also list fragments, whose ends and frames can't be trusted. Their "basic" set has none.
    return models[models.basic | ~models.basic.groupby(models.name2).transform("any")]


def _described(rows: pd.DataFrame) -> pd.DataFrame:
    identifier, accession = attribute(rows, "ID", "transcript_id"), attribute(rows, "transcript_id", "ID")
    version = attribute(rows, "transcript_version", "version")
    return pd.DataFrame(
        {
            "id": identifier,
            "name": (accession + "." + version).fillna(accession),
            "gene_node": attribute(rows, "Parent"),
            "hgnc": rows.attributes.str.extract(r"(HGNC:\d+)")[0],
            "symbol": attribute(rows, "gene_name", "gene", "gene_id"),
            "title": attribute(rows, "Name"),
            "basic": rows.attributes.str.contains(r"tag[= ][^;]*basic"),
        }
    )
