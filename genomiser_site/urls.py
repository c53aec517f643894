from django.contrib.auth import views as auth
from django.urls import include, path

from genomiser_site import accounts, celery  # noqa: F401 (views send their work to this Celery app)

urlpatterns = [
    path("sign-in/", accounts.sign_in, name="sign-in"),
    path("sign-out/", auth.LogoutView.as_view(), name="sign-out"),
    path("welcome/<str:token>/", accounts.first_account, name="first-account"),
    path("", include("cases.urls")),
]
