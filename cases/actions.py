"""Changes to cases."""

import shutil
from dataclasses import asdict

from django.contrib.auth.models import User
from django.db import transaction

from analysis import jobs, tasks
from analysis.home import reference_folder
from analysis.inputs.request import Request
from analysis.inputs.settings import Settings
from analysis.installed import installed_release
from analysis.models import Run
from analysis.reference.build import pin, unpin
from analysis.variants.genome import Assembly
from cases.draft import Draft
from cases.models import Case, Feature, Individual


@transaction.atomic
def save_case(draft: Draft, *, owner: User | None, case: Case | None = None) -> Case:
    assert draft.upload
    case = case or Case(owner=owner)
    case.name, case.notes, case.vcf = draft.name, draft.notes, draft.upload
    case.assembly, case.proband = draft.assembly, draft.proband
    case.settings = asdict(Settings().changed(draft.settings))
    case.save()
    case.uploads.add(draft.upload)
    case.features.all().delete()
    Feature.objects.bulk_create(
        Feature(case=case, term=f.term, label=f.label, absent=f.absent) for f in draft.features.values()
    )
    case.individuals.all().delete()
    Individual.objects.bulk_create(
        Individual(case=case, name=p.id, father=p.father, mother=p.mother, sex=p.sex, status=p.status)
        for p in dict.fromkeys(draft.people)
    )
    return case


@transaction.atomic
def add_run(case: Case, *, release_id: str) -> Run:
    """Freeze the case's inputs in a new run, which takes the place of the last."""
    if case.run:
        jobs.cancel(case.run)
    features = list(case.features.all())
    request = Request(
        id=case.name,
        vcf=case.vcf.path,
        present=tuple(feature.term for feature in features if not feature.absent),
        absent=tuple(feature.term for feature in features if feature.absent),
        people=tuple(individual.as_person() for individual in case.individuals.all()),
        proband=case.proband,
        assembly=Assembly(case.assembly),
    )
    case.run = Run.objects.create(
        inputs={"request": request.to_json(), "settings": case.settings, "release": release_id}
    )
    pin(reference_folder(), release_id, str(case.run.id))
    case.save()
    case.runs.add(case.run)
    return case.run


def analyse_case(case: Case) -> None:
    tasks.send(add_run(case, release_id=installed_release().id))


def delete_case(case: Case) -> None:
    with transaction.atomic():
        its_runs, files = list(case.runs.all()), [upload.path for upload in case.uploads.all()]
        case.delete()
        Run.objects.filter(id__in=[run.id for run in its_runs]).delete()
    for run in its_runs:
        shutil.rmtree(run.folder, ignore_errors=True)
        unpin(reference_folder(), run.inputs["release"], str(run.id))
    for path in files:
        path.unlink(missing_ok=True)
