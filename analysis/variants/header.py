"""What a VCF's header says. Only the parts that we use have to be well formed."""

import re
from collections import Counter
from dataclasses import dataclass

from analysis.errors import InputError, listed
from analysis.variants.genome import HG19_CHRM_LENGTH, MT, contig_code
from analysis.variants.lines import Table

CHROM, POS, ID, REF, ALT, QUAL, FILTER, INFO, FORMAT, FIRST_SAMPLE = range(10)
SIMULATED = "##genomiser_simulated"
"""A header line that marks a file's contents as made up. Results then say so."""


@dataclass(frozen=True)
class InfoField:
    number: str
    description: str


@dataclass(frozen=True)
class Header:
    columns: int
    samples: list[str]
    contig_lengths: dict[int, int]
    info: dict[str, InfoField]
    reference_names: str
    simulated: bool

    @property
    def has_hg19_chrm(self) -> bool:
        return self.contig_lengths.get(MT) == HG19_CHRM_LENGTH


def read_header(table: Table) -> Header:
    names = next((line.split("\t") for line in table.header if line.upper().startswith("#CHROM")), None)
    if names is None:
        raise InputError(_why_no_header(table))
    if len(names) <= INFO:
        raise InputError("The #CHROM line must have at least 8 columns, separated by tabs rather than spaces.")
    samples = [name.strip() for name in names[FIRST_SAMPLE:]]
    if repeated := [name for name, times in Counter(samples).items() if times > 1]:
        raise InputError(f"The VCF has more than one sample named {listed(repeated)}.")
    lengths, info, references = {}, {}, []
    for line in table.header:
        if line.startswith("##contig="):
            if (code := contig_code(_value(line, "ID"))) and (length := _value(line, "length")).isdecimal():
                lengths[code] = int(length)
            references.append(_value(line, "assembly"))
        elif line.startswith("##INFO="):
            info[_value(line, "ID")] = InfoField(_value(line, "Number"), line.partition("Description=")[2])
        elif line.startswith(("##reference=", "##assembly=")):
            references.append(line.rpartition("/")[2])
    simulated = any(line.startswith(SIMULATED) for line in table.header)
    return Header(len(names), samples, lengths, info, " ".join(references), simulated)


def _value(line: str, key: str) -> str:
    found = re.search(rf'[<,] ?{key}="?([^,>"]*)', line)
    return found[1] if found else ""


def _why_no_header(table: Table) -> str:
    first = table.first_line()
    if not table.header and not first:
        return "The file is empty."
    if any("\r#" in line for line in table.header):
        return "The file's lines end in carriage returns alone. Save it with Unix or Windows line ends."
    if not first:
        return "The file ends inside its header, before the #CHROM line. It may be truncated."
    if "\0" in first:
        return "The file is not a VCF in plain text, gzip, bgzip or BCF. If it is text, save it as UTF-8."
    return "The file is not a VCF, or its header is missing: it has no #CHROM line. Export it with its header."
