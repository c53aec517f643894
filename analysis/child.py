"""One run of the engine, in a process of its own: htslib can crash on bad input, and a process can be killed.

It reads the job from the folder that it is given, writes the result there, and reports in JSON lines.
"""

import json
import sys
from pathlib import Path

from analysis.errors import InputError
from analysis.home import reference_folder
from analysis.inputs.request import Request
from analysis.inputs.settings import Settings
from analysis.lifeline import exit_with_parent
from analysis.pipeline import analyse
from analysis.reference.release import Release
from analysis.results.files import JOB, RESULT, REVIEW, write_json, write_result
from analysis.results.result import EXPLAINED_GENES


def report(**message: object) -> None:
    print(json.dumps(message), flush=True)


def main(folder: Path) -> None:
    job = json.loads((folder / JOB).read_bytes())
    release = Release(reference_folder(), job["release"])
    request, settings = Request.from_json(job["request"]), Settings(**job["settings"])
    result = analyse(request, release, settings, lambda stage, share: report(stage=stage.name, progress=share))
    document = write_result(result, folder, RESULT)
    write_json(folder / REVIEW, document | {"genes": document["genes"][:EXPLAINED_GENES]})
    top = [{key: gene[key] for key in ("gene_symbol", "disease_name")} for gene in document["genes"][:1]]
    report(summary={"preliminary": document["preliminary"], "simulated": document["simulated"], "top": top})


if __name__ == "__main__":
    exit_with_parent()
    try:
        main(Path(sys.argv[1]))
    except InputError as error:
        report(error=str(error))
    except OSError as error:
        report(error=f"A file could not be read or written: {error.strerror}.")
