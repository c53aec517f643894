"""The WSGI application, with the Celery app that its views send work to."""

from django.core.wsgi import get_wsgi_application

from genomiser_site.celery import app as celery_app

application = get_wsgi_application()
__all__ = ["application", "celery_app"]
