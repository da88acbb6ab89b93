import pytest
from openssl_command import command as command

import koblitz_lab as kl


@pytest.fixture(params=kl.curves())
def standard(request):
    return kl.curve(request.param)
