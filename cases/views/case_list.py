from django.core.paginator import Paginator
from django.db.models import Exists, OuterRef, Q
from django.http import HttpRequest, HttpResponse
from django.shortcuts import render

from cases.access import visible_cases
from cases.models import Feature

CASES_PER_PAGE = 25
_MAX_WORDS = 8


def case_list(request: HttpRequest) -> HttpResponse:
    """A search is posted, so that patients' names stay out of URLs and logs."""
    query, cases = request.POST.get("q", "").replace("\0", "").strip()[:200], visible_cases(request)
    for word in query.split()[:_MAX_WORDS]:
        feature = Feature.objects.filter(Q(label__icontains=word) | Q(term__iexact=word), case=OuterRef("pk"))
        text = Q(name__icontains=word) | Q(proband__icontains=word) | Q(notes__icontains=word)
        cases = cases.filter(text | Q(run__summary__top__0__gene_symbol__iexact=word) | Exists(feature))
    page = Paginator(cases.prefetch_related("features"), CASES_PER_PAGE).get_page(request.POST.get("page"))
    template = "cases/_case_rows.html" if getattr(request, "htmx", False) else "cases/list.html"
    return render(request, template, {"page": page, "query": query})
