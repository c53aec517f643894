import pytest
from django.urls import reverse

from analysis import jobs
from cases.models import Case
from tests.making import FGFR2_MISSENSE, PFEIFFER, vcf_text


@pytest.fixture
def owner(db, starter, client, django_user_model):
    client.force_login(django_user_model.objects.create_user("owner"))
    return client


def upload(client, content, name="sample.vcf"):
    """Sends it in two slices, and returns its id and the form's answer."""
    content = content.encode() if isinstance(content, str) else content
    begun = client.post(reverse("uploads"), {"name": name, "size": len(content)}).json()
    for start, end in ((0, len(content) // 2), (len(content) // 2, None)):
        assert client.put(begun["url"], content[start:end], headers={"Upload-Offset": str(start)}).status_code == 200
    return begun["id"], client.post(reverse("case-new-update"), {"event": "vcf", "upload": begun["id"]}).text


@pytest.fixture
def queued(owner):
    upload_id, _ = upload(owner, vcf_text([FGFR2_MISSENSE]))
    owner.post(
        reverse("case-new"), {"name": "Case 17", "upload": upload_id, "present": PFEIFFER, "absent": ["HP:0001903"]}
    )
    return Case.objects.get()


@pytest.fixture
def finished(queued):
    jobs.execute("run", queued.run_id)
    return Case.objects.get()
