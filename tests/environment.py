"""Loaded before Django's settings are, so that tests never touch a real installation."""

import atexit
import os
import shutil
import tempfile

os.environ["GENOMISER_HOME"] = tempfile.mkdtemp(prefix="genomiser-test-")
os.environ["DJANGO_SETTINGS_MODULE"] = "genomiser_site.settings"
for name in ("DATABASE_URL", "CELERY_BROKER_URL"):
    os.environ.pop(name, None)
atexit.register(shutil.rmtree, os.environ["GENOMISER_HOME"], ignore_errors=True)
