from uuid import UUID

from django.http import HttpRequest, HttpResponse, JsonResponse
from django.shortcuts import get_object_or_404
from django.urls import reverse
from django.views.decorators.http import require_http_methods, require_POST

from analysis.errors import InputError
from cases import uploads
from cases.access import user_of
from cases.forms import UploadForm
from cases.models import Upload


@require_POST
def begin(request: HttpRequest) -> HttpResponse:
    form = UploadForm(request.POST)
    if not form.is_valid():
        return JsonResponse({"error": "An upload needs the file's name and size."}, status=400)
    try:
        upload = uploads.begin(user=user_of(request), **form.cleaned_data)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse({"id": upload.id, "url": reverse("upload", args=[upload.id]), "slice": uploads.SLICE_BYTES})


@require_http_methods(["PUT"])
def receive(request: HttpRequest, upload_id: UUID) -> HttpResponse:
    upload = get_object_or_404(Upload, id=upload_id, owner=user_of(request))
    offset, data = request.headers.get("Upload-Offset", ""), request.read(uploads.SLICE_BYTES + 1)
    if not offset.isdecimal() or len(offset) > 15 or len(data) > uploads.SLICE_BYTES:
        return JsonResponse(
            {"error": "A slice needs an Upload-Offset, and must be within the stated size."}, status=400
        )
    try:
        uploads.receive(upload, offset=int(offset), data=data)
    except InputError as error:
        return JsonResponse({"error": str(error)}, status=400)
    return JsonResponse({})
