import pytest
from hypothesis import HealthCheck, configuration, settings

import shoal

settings.register_profile(
    "seeded",
    derandomize=True,
    database=None,
    deadline=None,
    max_examples=150,
    suppress_health_check=[HealthCheck.too_slow],
)
settings.load_profile("seeded")


@pytest.fixture(scope="session", autouse=True)
def keep_hypothesis_out_of_the_checkout(tmp_path_factory):
    configuration.set_hypothesis_home_dir(tmp_path_factory.mktemp("hypothesis"))


@pytest.fixture(params=[each.selector for each in shoal.devices()])
def device(request):
    return request.param
