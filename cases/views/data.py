from django.http import HttpRequest, HttpResponse
from django.shortcuts import render
from django.views.decorators.http import require_safe

from analysis.installed import installed_release


@require_safe
def data_page(request: HttpRequest) -> HttpResponse:
    return render(request, "data/page.html", {"release": installed_release()})
