"""The Data page: what is installed, and, for administrators, installing more."""

from typing import Any

from django.core.exceptions import PermissionDenied
from django.db import transaction
from django.http import HttpRequest, HttpResponse
from django.shortcuts import redirect, render
from django.urls import reverse
from django.views.decorators.http import require_POST, require_safe
from django_htmx.http import HttpResponseClientRefresh

from analysis import jobs, tasks
from analysis.errors import InputError
from analysis.installed import installed_release
from analysis.models import Installation
from analysis.reference.catalogue import read_catalogue
from analysis.reference.install import check_space, choose, space_needed_gb
from analysis.variants.genome import Assembly
from cases.access import user_of


def _assembly(request: HttpRequest) -> Assembly:
    return Assembly.GRCH37 if request.GET.get("assembly") == Assembly.GRCH37 else Assembly.GRCH38


def _latest() -> Installation | None:
    return Installation.objects.order_by("created").last()


def _page(request: HttpRequest, **extra: Any) -> HttpResponse:
    release, assembly = installed_release(), _assembly(request)
    missing = choose(release, assembly)
    context = {
        "release": release,
        "parts": release.parts_for(assembly),
        "assembly": assembly,
        "assemblies": list(Assembly)[::-1],
        "entries": [(entry, entry.installed_in(release)) for entry in read_catalogue(assembly)],
        "missing": missing,
        "download_gb": sum(entry.download_gb for entry in missing),
        "space_gb": space_needed_gb(missing),
        "job": _latest(),
    }
    return render(request, "data/page.html", context | extra)


def _require_administrator(request: HttpRequest) -> None:
    if not user_of(request).is_staff:
        raise PermissionDenied


def data_page(request: HttpRequest) -> HttpResponse:
    if request.method != "POST":
        return _page(request)
    _require_administrator(request)
    release, assembly, names = installed_release(), _assembly(request), request.POST.getlist("name")
    try:
        if not names:
            raise InputError("Tick the sources to install or update.")
        entries = choose(release, assembly, only=names)
        if any(entry.non_commercial for entry in entries) and "non_commercial" not in request.POST:
            raise InputError("Some of these are for non-commercial use only. Confirm that your use is allowed.")
        check_space(entries, release.root)
        with transaction.atomic():
            if Installation.objects.filter(state__in=Installation.ACTIVE).exists():
                raise InputError("An installation is already running.")
            tasks.send(Installation.objects.create(inputs={"assembly": assembly, "names": names}))
    except InputError as error:
        return _page(request, error=error, missing=[entry for entry in read_catalogue(assembly) if entry.name in names])
    return redirect(f"{reverse('data')}?assembly={assembly}")


@require_safe
def progress(request: HttpRequest) -> HttpResponse:
    job = _latest()
    return render(request, "data/_progress.html", {"job": job}) if job and job.active else HttpResponseClientRefresh()


@require_POST
def cancel(request: HttpRequest) -> HttpResponse:
    _require_administrator(request)
    if job := _latest():
        jobs.cancel(job)
    return redirect(f"{reverse('data')}?assembly={_assembly(request)}")
