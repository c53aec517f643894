import pytest

from analysis import jobs
from analysis.models import Installation

PAGE = "/data/?assembly=GRCh37"


@pytest.fixture
def administrator(owner, django_user_model):
    django_user_model.objects.update(is_staff=True)
    return owner


def test_only_an_administrator_installs(owner, mirror):
    assert "An administrator can install" in owner.get(PAGE).text
    assert owner.post(PAGE, {"name": "remm"}).status_code == owner.post("/data/cancel/").status_code == 403
    assert not Installation.objects.exists()


def test_the_page_installs_in_the_background_and_reports_failures(administrator, mirror):
    del mirror.files["/gnomad.vcf.gz"]
    assert administrator.get(PAGE).text.count(" checked") == 3
    administrator.post(PAGE, {"name": ["remm", "gnomad"]})
    assert "Waiting for a worker" in administrator.get("/data/progress/").text
    assert "already running" in administrator.post(PAGE, {"name": "clinvar"}).text
    jobs.execute("installation", Installation.objects.get().id)
    page = administrator.get(PAGE).text
    assert page.count(">Installed<") == 1 and "gnomad: " in page and "Not Found" in page


def test_a_restricted_source_needs_a_confirmation(administrator, mirror):
    assert "Confirm that your use is allowed" in administrator.post(PAGE, {"name": "revel"}).text
    administrator.post(PAGE, {"name": "revel", "non_commercial": "on"})
    assert Installation.objects.get().inputs == {"assembly": "GRCh37", "names": ["revel"]}
