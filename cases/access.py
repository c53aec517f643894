"""Who may reach what. Views find cases only through here."""

from uuid import UUID

from django.contrib.auth.models import User
from django.db.models import Q, QuerySet
from django.http import Http404, HttpRequest
from django.shortcuts import get_object_or_404

from cases.models import Case


def user_of(request: HttpRequest) -> User:
    assert isinstance(request.user, User)  # the middleware turns anyone else away
    return request.user


def visible_cases(request: HttpRequest) -> QuerySet[Case]:
    return Case.objects.filter(Q(owner=user_of(request)) | Q(owner=None)).select_related("run", "vcf")


def get_case(request: HttpRequest, case_id: UUID) -> Case:
    return get_object_or_404(visible_cases(request), id=case_id)


def get_own_case(request: HttpRequest, case_id: UUID) -> Case:
    """Everyone sees the demo cases, so nobody may put patient details in one."""
    case = get_case(request, case_id)
    if case.is_demo:
        raise Http404
    return case
